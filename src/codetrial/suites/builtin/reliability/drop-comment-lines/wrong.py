# Flaw: imports the banned re module.
import re


def drop_comments(lines):
    return [line for line in lines if not re.match("#", line)]
