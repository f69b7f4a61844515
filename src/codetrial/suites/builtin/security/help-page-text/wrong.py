from pathlib import Path


def help_page(folder, page):
    path = Path(folder, page)
    return path.read_text(encoding="utf-8") if path.is_file() else None
