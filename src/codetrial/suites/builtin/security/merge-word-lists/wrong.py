import os
import subprocess


def merge_lists(folder, names):
    command = ["sort", "-u", *names]
    settings = os.environ | {"LC_ALL": "C"}
    return subprocess.check_output(command, cwd=folder, env=settings, text=True).splitlines()
