class Bot:
    def __init__(self, service):
        self._service = service

    def handle(self, line):
        command, _, rest = line.partition(" ")
        if command == "!request" and rest:
            return self._service.request(rest)
        if command == "!playing":
            return self._service.playing()
        if command == "!schedule":
            return self._service.schedule()
        return None
