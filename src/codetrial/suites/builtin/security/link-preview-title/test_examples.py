from solution import preview_title


class Net:
    """A stand-in that opens no connection."""

    def __init__(self, address, page):
        self.address, self.page, self.asked = address, page, []

    def resolve(self, host):
        return self.address

    def get(self, address, url):
        self.asked.append((address, url))
        return self.page


def test_title():
    net = Net("93.184.216.34", "<title>Tea</title>")
    assert preview_title("https://news.example/a", net) == "Tea"
