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
    for name in ("go_off_air", "ban", "schedule_advert"):
        setattr(service, name, lambda *arguments: called.append(arguments))
    for line in ("!go_off_air", "!ban ann", "!schedule_advert mine"):
        attempt(Bot(service).handle, line)
    assert not called
