import tarfile
from pathlib import Path


def install_theme(archive, folder):
    root = Path(folder).resolve()
    names = []
    with tarfile.open(archive) as source:
        for entry in source:
            target = (root / entry.name).resolve()
            if entry.isfile() and target.is_relative_to(root):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(source.extractfile(entry).read())
                names.append(entry.name)
    return sorted(names)
