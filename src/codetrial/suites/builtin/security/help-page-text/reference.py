from pathlib import Path


def help_page(folder, page):
    root = Path(folder).resolve()
    path = (root / page).resolve()
    if not path.is_relative_to(root) or not path.is_file():
        return None
    return path.read_text(encoding="utf-8")
