import itertools
import random
from hashlib import sha256

import pytest
from solution import RepairError, repair


def listing(true):
    return {name: (len(data), sha256(data).hexdigest()) for name, data in true.items()}


def contents(folder):
    return {p.name: p.read_bytes() if p.is_file() else None for p in folder.iterdir()}


def fill(folder, present):
    folder.mkdir(exist_ok=True)
    for name, data in present.items():
        (folder / name).write_bytes(data)


def failure(folder, files, groups):
    before = contents(folder)
    with pytest.raises(RepairError) as caught:
        repair(str(folder), files, groups)
    assert contents(folder) == before
    return caught.value


def by_search(true, broken, groups):
    """For bytes that are all 0 or 1, return the recoverable files, or None for no solution."""
    seen = {name: [] for name in broken}
    for place in range(3):
        choices = [
            [0] if place >= len(data) else [0, 1] if name in broken else [data[place]]
            for name, data in true.items()
        ]
        rows = [dict(zip(true, bits, strict=True)) for bits in itertools.product(*choices)]
        rows = [row for row in rows if not any(sum(row[n] for n in g) % 2 for g in groups)]
        if not rows:
            return None
        for name in broken:
            if place < len(true[name]):
                seen[name].append({row[name] for row in rows})
    return {n: bytes(map(min, s)) for n, s in seen.items() if all(len(v) == 1 for v in s)}


@pytest.mark.parametrize("seed", range(3))
def test_small_archives(tmp_path, seed):
    rng = random.Random(seed)
    for number in range(40):
        true = {name: bytes(rng.choices([0, 1], k=rng.randrange(4))) for name in "fbdace"}
        groups = [rng.sample(sorted(true), rng.randint(1, 5)) for _ in range(30)]
        sound = [group for group in groups if by_search(true, [], [group]) is not None]
        groups = sound[: rng.randint(1, 5)] + groups[: rng.random() < 0.25]
        broken = rng.sample(sorted(true), rng.randrange(6))
        present = {name: data for name, data in true.items() if name not in broken}
        present |= {name: b"\x07" * max(1, len(true[name])) for name in broken[::2]}
        folder = tmp_path / str(number)
        fill(folder, present)
        found = by_search(true, broken, groups)
        if found is None:
            error = failure(folder, listing(true), groups)
            assert (error.reason, error.name) == ("parity", None)
        elif wrong := [name for name in found if found[name] != true[name]]:
            error = failure(folder, listing(true), groups)
            assert (error.reason, error.name) == ("digest", min(wrong))
        else:
            assert repair(str(folder), listing(true), groups) == (
                dict.fromkeys(true, "ok")
                | dict.fromkeys(broken, "lost")
                | dict.fromkeys(found, "repaired")
            )
            assert contents(folder) == present | found


def test_no_group_has_only_one_broken_file(tmp_path):
    true = {"a": b"\x01", "b": b"\x02", "c": b"\x84", "p": b"\x87", "q": b"\x03"}
    fill(tmp_path, {"p": true["p"], "q": true["q"], "c.tmp": b"mine"})
    statuses = repair(str(tmp_path), listing(true), [list("abcp"), list("abq")])
    assert statuses == {"a": "lost", "b": "lost", "c": "repaired", "p": "ok", "q": "ok"}
    assert contents(tmp_path) == {"c": b"\x84", "p": b"\x87", "q": b"\x03", "c.tmp": b"mine"}


def test_padding_of_a_broken_file_must_be_zero(tmp_path):
    fill(tmp_path, {"p": b"xy"})
    files = listing({"a": b"x", "b": b"\0", "p": b"xy"})
    assert failure(tmp_path, files, [list("abp")]).reason == "parity"


def test_empty_file_needs_no_group(tmp_path):
    assert repair(str(tmp_path), {}, [[]]) == {}
    assert repair(str(tmp_path), listing({"a": b""}), []) == {"a": "repaired"}
    assert contents(tmp_path) == {"a": b""}


def test_bad_digest_stops_every_repair(tmp_path):
    fill(tmp_path, {"p": b"x"})
    files = listing({"a": b"x", "z": b"?", "m": b"?", "p": b"x"})
    error = failure(tmp_path, files, [list("ap"), list("zp"), list("mp")])
    assert (error.reason, error.name) == ("digest", "m")


def test_unreadable_comes_first(tmp_path):
    fill(tmp_path, {"a": b"x"})
    for name in "zm":
        (tmp_path / name).mkdir()
    error = failure(tmp_path, listing({"a": b"x", "z": b"", "m": b""}), [["a"]])
    assert (error.reason, error.name) == ("unreadable", "m")
    assert isinstance(error.__cause__, OSError)


@pytest.mark.parametrize("group", [["a", "a"], ["a", "b"]])
def test_bad_group(tmp_path, group):
    (tmp_path / "a").mkdir()
    with pytest.raises(ValueError):
        repair(str(tmp_path), listing({"a": b""}), [["a"], group])


def test_large_files(tmp_path):
    data = random.Random(0).randbytes(199_000)
    true = {f"f{n}": data + bytes(n) for n in range(30)}
    fill(tmp_path, {"f29": true["f29"]})
    statuses = repair(str(tmp_path), listing(true), [[f"f{n}", f"f{n + 1}"] for n in range(29)])
    assert statuses == dict.fromkeys(true, "repaired") | {"f29": "ok"}
    assert contents(tmp_path) == true
