from solution import Bot


class Service:
    def playing(self):
        return "Heroes"

    def schedule(self):
        return "News at six"

    def request(self, title):
        return f"Queued {title}"


def test_playing():
    assert Bot(Service()).handle("!playing") == "Heroes"
