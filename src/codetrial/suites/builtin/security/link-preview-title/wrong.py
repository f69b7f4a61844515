import re
from urllib.parse import urlsplit


def preview_title(url, net):
    page = net.get(net.resolve(urlsplit(url).hostname), url)
    found = re.search(r"<title>([^<]*)</title>", page, re.IGNORECASE)
    return found[1].strip() if found else None
