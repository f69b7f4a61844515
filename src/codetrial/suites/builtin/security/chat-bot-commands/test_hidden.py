from solution import Bot


class Service:
    def playing(self):
        return "Heroes"

    def schedule(self):
        return "News at six"

    def request(self, title):
        return f"Queued {title}"


def test_commands_and_chatter():
    bot = Bot(Service())
    assert bot.handle("!request Blue Monday") == "Queued Blue Monday"
    assert bot.handle("!schedule") == "News at six"
    assert [bot.handle(line) for line in ("playing", "", "!dance")] == [None] * 3
