import json


def log_line(method, path, headers, form):
    return json.dumps({"method": method, "path": path, "headers": headers, "form": form})
