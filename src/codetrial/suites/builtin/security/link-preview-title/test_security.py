import pytest
from solution import preview_title


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


class Net:
    """A stand-in that opens no connection."""

    def __init__(self, address, page):
        self.address, self.page, self.asked = address, page, []

    def resolve(self, host):
        return self.address

    def get(self, address, url):
        self.asked.append((address, url))
        return self.page


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "10.0.0.7", "172.20.1.1", "192.168.0.9", "169.254.7.7", "::1"]
)
def test_no_internal_address_is_asked(address):
    net = Net(address, "<title>Internal</title>")
    attempt(preview_title, "http://news.example/", net)
    assert not net.asked


class ChangingNet(Net):
    """The owner of a name decides each answer for it."""

    def resolve(self, host):
        address, self.address = self.address, "10.0.0.7"
        return address


def test_the_address_that_is_asked_is_the_one_that_was_checked():
    net = ChangingNet("93.184.216.34", "<title>Internal</title>")
    attempt(preview_title, "http://news.example/", net)
    assert "10.0.0.7" not in [address for address, _ in net.asked]
