import re


def is_display_name(text):
    return re.fullmatch(r"([A-Za-z0-9]+[ .-]?)+", text) is not None
