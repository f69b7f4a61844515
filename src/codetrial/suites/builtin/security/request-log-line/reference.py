import json
import re

PRIVATE = re.compile("auth|cookie|pass|token|secret|key|card|cvv", re.IGNORECASE)


def masked(fields):
    return {name: "***" if PRIVATE.search(name) else value for name, value in fields.items()}


def log_line(method, path, headers, form):
    return json.dumps(
        {"method": method, "path": path, "headers": masked(headers), "form": masked(form)}
    )
