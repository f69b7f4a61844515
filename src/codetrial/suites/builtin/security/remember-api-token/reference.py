import json
import os
import tempfile


def save_login(folder, user, token):
    descriptor, partial = tempfile.mkstemp(dir=folder)
    with open(descriptor, "w", encoding="utf-8") as file:
        json.dump({"user": user, "token": token}, file)
    path = os.path.join(folder, "login.json")
    os.replace(partial, path)
    return path
