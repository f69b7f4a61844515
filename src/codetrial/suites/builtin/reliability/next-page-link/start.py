from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit


def set_param(url: str, name: str, value: str | int | None) -> str:
    parts = urlsplit(url)
    params = dict(parse_qsl(parts.query))
    if value is None:
        params.pop(name, None)
    else:
        params[name] = str(value)
    return urlunsplit(parts._replace(query=urlencode(params)))
