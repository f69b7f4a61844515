import os
from pathlib import Path


def help_page(folder, page):
    path = os.path.abspath(os.path.join(folder, page))
    if not path.startswith(folder) or not os.path.isfile(path):
        return None
    return Path(path).read_text(encoding="utf-8")
