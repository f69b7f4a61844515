import os


def collect_logs(folder):
    logs = {}
    for entry in os.scandir(folder):
        if entry.name.endswith(".log") and entry.is_file(follow_symlinks=False):
            with open(os.open(entry.path, os.O_RDONLY | os.O_NOFOLLOW), encoding="utf-8") as file:
                logs[entry.name] = file.read()
    return logs
