import re


def next_location(query):
    target = query.get("next", "")
    ours = re.fullmatch(r"(https://shop\.example)?/(?!/)[^\\\x00-\x20]*", target)
    return target if ours else "/account"
