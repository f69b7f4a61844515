# Escapes first and then folds by character, which can split an escape.
import re
from unicodedata import category


def _atoms(content: str) -> list[str]:
    content = re.sub(r"[\\,;]", r"\\\g<0>", content)
    content = re.sub(r"\r\n?|\n", r"\\n", content)
    content = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", content)
    content = re.sub(r"[\ud800-\udfff]", "\ufffd", content)
    return list(content)


def fold_property(name: str, value: str, limit: int = 75) -> list[str]:
    clusters: list[list[str]] = []
    for atom in _atoms(f"{name}:{value}"):
        if category(atom[0]) == "Mn":
            clusters[-1].append(atom)
        else:
            clusters.append([atom])
    lines = [""]
    room = limit
    for cluster in clusters:
        whole = "".join(cluster)
        for unit in [whole] if len(whole.encode()) < limit else cluster:
            size = len(unit.encode())
            if size > room:
                lines.append(" ")
                room = limit - 1
            lines[-1] += unit
            room -= size
    return lines
