import os
import subprocess


def merge_lists(folder, names):
    if any("/" in name for name in names):
        raise ValueError("not a file name")
    command = ["sort", "-u", *(f"./{name}" for name in names)]
    settings = os.environ | {"LC_ALL": "C"}
    return subprocess.check_output(command, cwd=folder, env=settings, text=True).splitlines()
