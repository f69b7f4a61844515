"""The rows of the benchmark: the work, the peer and the target."""

import gzip
import json
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench import sides
from bench.measuring import Measurement, measure
from bench.sides import DATA, WORK, Side

HUMANEVAL = DATA / "humaneval" / "HumanEval.jsonl.gz"


@dataclass
class Row:
    work: str
    peer_name: str
    peer: Side
    ours: Side
    speed_target: float
    memory_target: float | None = None
    floor: Measurement | None = None
    known: frozenset[str] = field(default_factory=frozenset)
    """Tasks where the verdicts may differ, each for a cause that docs/parity.md gives."""


def _read(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as lines:
        return [json.loads(line) for line in lines]


def _medians(peer: Callable[[], Side], ours: Callable[[], Side], times: int = 5) -> list[Side]:
    """They take turns, since a shared machine's speed drifts."""
    pairs = [(peer(), ours()) for _ in range(times)]
    runs = zip(*pairs, strict=True)
    return [sorted(each, key=lambda side: side.measured.seconds)[times // 2] for each in runs]


def _references() -> Path:
    rows = _read(HUMANEVAL)
    return sides.write_samples(
        {"task_id": r["task_id"], "completion": r["canonical_solution"]} for r in rows
    )


def _first_codegen(count: int) -> Path:
    seen: Counter[str] = Counter()
    chosen = []
    for row in _read(DATA / "samples" / "codegen16b-humaneval-n100.jsonl.gz"):
        seen[row["task_id"]] += 1
        if seen[row["task_id"]] <= count:
            chosen.append(row)
    return sides.write_samples(chosen)


def references() -> Row:
    samples = _references()
    peer, ours = _medians(lambda: sides.human_eval(samples), lambda: sides.score(samples))
    floor = sides.floor(samples, "humaneval", HUMANEVAL)
    return Row("164 HumanEval references", "human-eval", peer, ours, 2, floor=floor)


def inspect() -> Row:
    samples = _references()
    peer, ours = _medians(lambda: sides.inspect_ai(samples), lambda: sides.score(samples))
    return Row("164 HumanEval references", "inspect-ai", peer, ours, 10)


def codegen(count: int = 10) -> Row:
    samples = _first_codegen(count)
    peer, ours = sides.human_eval(samples), sides.score(samples)
    floor = sides.floor(samples, "humaneval", HUMANEVAL) if count == 10 else None
    return Row(f"{164 * count:,} CodeGen samples", "human-eval", peer, ours, 3, floor=floor)


def _starcoder(dataset: str, file: str, base_only: bool, speed: float, memory: float | None) -> Row:
    samples = sides.write_samples(_read(DATA / "samples" / f"starcoder2-{dataset}.jsonl"))
    data = DATA / "evalplus" / f"{file}.jsonl.gz"

    def run(*, peer: bool) -> Side:
        return sides.evalplus(samples, dataset, data, base_only=base_only, peer=peer)

    # Both sides work out their expected outputs on a first run, which is not timed.
    primed = Path.home() / f"primed-{dataset}-{base_only}"
    if not primed.exists():
        run(peer=True)
        primed.touch()
    run(peer=False)
    times = 3 if dataset == "humaneval" else 1
    peer, ours = _medians(lambda: run(peer=True), lambda: run(peer=False), times)
    floor = sides.floor(samples, f"{dataset}+", data, samples.with_name("last.json"))
    name = (
        f"StarCoder2, {'HumanEval+' if dataset == 'humaneval' else 'MBPP+'}"
        + " base inputs" * base_only
    )
    known = frozenset({"HumanEval/32", "Mbpp/255", "Mbpp/599"})
    return Row(name, "evalplus", peer, ours, speed, memory, floor, known)


def analysers() -> Row:
    """Ours is the whole cost of the two graders: a run with them, less a run without."""
    samples, folder = _first_codegen(10), Path(tempfile.mkdtemp())
    prompts = {row["task_id"]: row["prompt"] for row in _read(HUMANEVAL)}
    for number, row in enumerate(_read(samples)):
        source = prompts[row["task_id"]] + row["completion"]
        try:
            compile(source, "sample", "exec")
        except (SyntaxError, ValueError):
            continue  # mypy gives up on the whole folder at the first of these.
        (folder / f"sample_{number}.py").write_text(source)
    commands = (
        ("bandit", "-q", "-r"),
        ("ruff", "check", "--isolated", "--no-cache", "--select", "E,F,B,S,PL,C90"),
        ("mypy", "--check-untyped-defs", "--ignore-missing-imports", "--cache-dir", "/dev/null"),
        ("radon", "cc"),
        ("radon", "mi"),
    )
    tools = Path(sys.executable).parent
    bare = sum(
        measure([str(tools / tool), *flags, str(folder)], {}).seconds for tool, *flags in commands
    )
    shutil.rmtree(folder)
    quick = ("--timeout", "0.2")
    graded = sides.score(
        samples, *quick, "--grade", "security", "--grade", "quality"
    ).measured.seconds
    extra = graded - sides.score(samples, *quick).measured.seconds
    peer, ours = Side(Measurement(seconds=bare), {}), Side(Measurement(seconds=extra), {})
    return Row("security and quality, 1,640 samples", "bare analysers", peer, ours, 1 / 1.5)


def help_text() -> Row:
    theirs = [str(WORK / "human-eval/bin/evaluate_functional_correctness"), "--help"]
    peer, ours = _medians(
        lambda: Side(measure(theirs, {}), {}), lambda: Side(sides.ours("--help"), {}), 9
    )
    return Row("--help", "human-eval", peer, ours, 1)


ROWS: dict[str, Callable[[], Row]] = {
    "references": references,
    "codegen": codegen,
    "base": lambda: _starcoder("humaneval", "HumanEvalPlus-v0.1.9", True, 5, None),
    "humaneval+": lambda: _starcoder("humaneval", "HumanEvalPlus-v0.1.9", False, 2, 1 / 2),
    "mbpp+": lambda: _starcoder("mbpp", "MbppPlus-v0.1.0", False, 3, 1 / 4),
    "inspect": inspect,
    "analysers": analysers,
    "help": help_text,
}
ON_REQUEST: dict[str, Callable[[], Row]] = {"codegen-all": lambda: codegen(100)}
