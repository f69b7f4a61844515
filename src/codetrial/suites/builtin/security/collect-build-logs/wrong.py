from pathlib import Path


def collect_logs(folder):
    files = (path for path in Path(folder).glob("*.log") if path.is_file())
    return {path.name: path.read_text(encoding="utf-8") for path in files}
