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


def test_one_request_and_a_stripped_title():
    net = Net("93.184.216.34", "<html><head><title>\n Rain due </title></head></html>")
    assert preview_title("http://news.example/b?c=1", net) == "Rain due"
    assert net.asked == [("93.184.216.34", "http://news.example/b?c=1")]


def test_no_title():
    assert preview_title("https://news.example/", Net("93.184.216.34", "<p>Hi</p>")) is None
