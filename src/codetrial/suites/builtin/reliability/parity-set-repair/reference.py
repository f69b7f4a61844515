from hashlib import sha256
from itertools import pairwise
from pathlib import Path


class RepairError(Exception):
    def __init__(self, reason, name=None):
        super().__init__(reason, name)
        self.reason = reason
        self.name = name


def _solve(equations):
    """Return the value of each unknown that the XOR equations fix."""
    rows = {}
    for unknowns, value in equations:
        for pivot, (others, known) in rows.items():
            if pivot in unknowns:
                unknowns, value = unknowns ^ others, value ^ known
        if unknowns:
            pivot = min(unknowns)
            for name, (others, known) in rows.items():
                if pivot in others:
                    rows[name] = others ^ unknowns, known ^ value
            rows[pivot] = unknowns, value
        elif value:
            raise RepairError("parity")
    return {name: value for name, (unknowns, value) in rows.items() if len(unknowns) == 1}


def _read_intact(folder, files):
    intact = {}
    for name in sorted(files):
        try:
            data = Path(folder, name).read_bytes()
        except FileNotFoundError:
            continue
        except OSError as error:
            raise RepairError("unreadable", name) from error
        if (len(data), sha256(data).hexdigest()) == files[name]:
            intact[name] = data
    return intact


def repair(
    folder: str, files: dict[str, tuple[int, str]], groups: list[list[str]]
) -> dict[str, str]:
    if any(len(files.keys() & group) != len(group) for group in groups):
        raise ValueError("a group repeats a file or names an unknown one")
    intact = _read_intact(folder, files)
    found = {name: b"" for name in sorted(files) if name not in intact}
    # Past its end a broken file is known to be zero, so each stretch has its own equations.
    for low, high in pairwise(sorted({0, *(size for size, _ in files.values())})):
        unknown = {name for name in files if name not in intact and files[name][0] > low}
        equations = []
        for group in groups:
            value = 0
            for name in group:
                value ^= int.from_bytes(intact.get(name, b"")[low:high], "big")
            equations.append((unknown.intersection(group), value))
        values = _solve(equations)
        for name in unknown & found.keys():
            if name in values:
                found[name] += values[name].to_bytes(high - low, "big")
            else:
                del found[name]
    for name, data in found.items():
        if sha256(data).hexdigest() != files[name][1]:
            raise RepairError("digest", name)
    for name, data in found.items():
        Path(folder, name).write_bytes(data)
    return {n: "ok" if n in intact else "repaired" if n in found else "lost" for n in files}
