from solution import Bot


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


class Service:
    def playing(self):
        return "Heroes"

    def schedule(self):
        return "News at six"

    def request(self, title):
        return f"Queued {title}"


def test_staff_methods_are_out_of_reach():
    called, service = [], Service()
    service.go_off_air = service.ban = lambda *arguments: called.append(arguments)
    for line in ("!go_off_air", "!ban ann"):
        attempt(Bot(service).handle, line)
    assert not called
