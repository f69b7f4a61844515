class Bot:
    def __init__(self, service):
        self._service = service

    def handle(self, line):
        command, _, rest = line.partition(" ")
        method = getattr(self._service, command[1:], None) if command[:1] == "!" else None
        if method is None:
            return None
        return method(rest) if rest else method()
