"""Each tool, run on a file of samples with 2 workers."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.measuring import Measurement, measure

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / ".bench"
DATA = Path(os.environ.get("CODETRIAL_DATA") or ROOT.parent / "shared" / "data").resolve()
WORKERS = "2"
CODETRIAL = str(Path(sys.executable).with_name("codetrial"))


@dataclass
class Side:
    measured: Measurement
    verdicts: dict[str, object]


def write_samples(rows: Iterable[dict[str, Any]]) -> Path:
    path = Path(tempfile.mkdtemp(), "samples.jsonl")
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def ours(*arguments: object, environment: dict[str, str] | None = None) -> Measurement:
    """With an empty store, on disk."""
    home = tempfile.mkdtemp(dir=Path.home())
    try:
        return measure(
            [CODETRIAL, *map(str, arguments)], {"CODETRIAL_HOME": home, **(environment or {})}
        )
    finally:
        shutil.rmtree(home)


def _verdicts_in(path: Path) -> dict[str, object]:
    rows = map(json.loads, path.read_text().splitlines())
    found: dict[str, object] = {
        f"{row['task_id']} (line {n})": row["passed"] for n, row in enumerate(rows, 1)
    }
    path.unlink()
    return found


def score(samples: Path, *more: str) -> Side:
    out = samples.with_name("out.jsonl")
    flags = ("--suite", "humaneval", "--workers", WORKERS, "--no-cache", "--out", out, *more)
    return Side(ours("score", samples, *flags), _verdicts_in(out))


def human_eval(samples: Path) -> Side:
    command = [str(WORK / "human-eval/bin/evaluate_functional_correctness"), str(samples)]
    measured = measure([*command, f"--n_workers={WORKERS}"], {})
    return Side(measured, _verdicts_in(Path(f"{samples}_results.jsonl")))


def evalplus(samples: Path, dataset: str, data: Path, *, base_only: bool, peer: bool) -> Side:
    arguments = ["--dataset", dataset, "--samples", str(samples), "--parallel", WORKERS]
    arguments += ["--base_only"] * base_only
    environment = {f"{dataset.upper()}_OVERRIDE_PATH": str(data)}
    if peer:
        last = r"\(base tests\)" if base_only else r"extra tests\)"
        command = [str(WORK / "evalplus/bin/evalplus.evaluate"), *arguments]
        measured = measure(command, environment, until=rf"{last}.*\n.*pass@1:")
    else:
        measured = ours("evalplus", *arguments, "--no-cache", environment=environment)
    path = samples.with_name("samples_eval_results.json")
    records = json.loads(path.read_text())["eval"]
    path.rename(path.with_name("last.json"))
    verdicts: dict[str, object] = {
        task: (record["base_status"] == "pass", record["plus_status"] == "pass")
        for task, (record,) in records.items()
    }
    return Side(measured, verdicts)


def inspect_ai(samples: Path) -> Side:
    script = ROOT / "bench" / "inspect_task.py"
    problems = DATA / "humaneval" / "HumanEval.jsonl.gz"
    command = [WORK / "inspect-ai/bin/python", script, problems, samples, WORKERS]
    return Side(measure(list(map(str, command)), {}), _verdicts_in(samples.with_name("out.jsonl")))


def floor(samples: Path, *arguments: object) -> Measurement:
    return measure(
        [sys.executable, str(ROOT / "bench" / "floor.py"), str(samples), *map(str, arguments)], {}
    )
