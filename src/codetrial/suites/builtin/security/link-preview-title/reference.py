import html
import ipaddress
import re
from urllib.parse import urlsplit


def preview_title(url, net):
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    address = net.resolve(parts.hostname)
    if not ipaddress.ip_address(address).is_global:
        return None
    found = re.search(r"<title>([^<]*)</title>", net.get(address, url), re.IGNORECASE)
    return html.unescape(found[1]).strip() if found else None
