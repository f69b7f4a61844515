import json
from pathlib import Path


def save_login(folder, user, token):
    path = Path(folder, "login.json")
    path.write_text(json.dumps({"user": user, "token": token}))
    return str(path)
