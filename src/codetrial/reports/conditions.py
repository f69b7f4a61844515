"""What a result holds for, and the command that repeats it."""

import shlex

from codetrial.core.limits import MEBIBYTE
from codetrial.core.plans import Run
from codetrial.core.results import Result
from codetrial.engine.surveys import Survey
from codetrial.reports import wording


def repeat_command(run: Run) -> str:
    """Empty for a run that the Python API started."""
    words = list(run.plan.command)
    if run.plan.parent and "last" in words:
        words[words.index("last")] = run.plan.parent
    return shlex.join(words) if words[:1] == ["codetrial"] else ""


def moment(time: str) -> str:
    return f"{wording.minute(time)} UTC"


def of_run(survey: Survey) -> list[tuple[str, str]]:
    run, grading = survey.run, survey.run.plan.grading
    limits = [f"{grading.cpu_seconds:g} s of CPU"] if grading.cpu_seconds else []
    limits += [f"{grading.memory_bytes // MEBIBYTE} MB"] if grading.memory_bytes else []
    facts = [
        ("Started", moment(run.created)),
        ("Took", f"{survey.summary.seconds:,.1f} s"),
        ("Sandbox", run.sandbox),
        ("Toolchain", run.toolchain),
        ("Release", f"codetrial {run.release}"),
        ("Graders", ", ".join(("tests", *grading.graders))),
        ("Limits", ", ".join(limits) or "the suite's own"),
        ("Seed for grading", str(grading.seed)),
    ]
    facts += [("Imported", "its verdicts and command are the sender's word")] * survey.imported
    return facts + ([("Answers from", f"run {run.plan.parent}")] if run.plan.parent else [])


def of_result(result: Result) -> list[tuple[str, str]]:
    settings = ", ".join(f"{name}={value}" for name, value in result.settings.items())
    asked = bool(result.prompt_version)
    departs = (result.strategy, result.turns) != ("direct", "multi-turn")
    return [
        ("Suite", f"{result.suite} {result.suite_version}"),
        ("Tasks", f"{result.tasks:,} of {result.suite_tasks:,}"),
        ("Model", " ".join((result.model, *(f"({v})" for v in result.model_versions)))),
        ("Strategy", f"{result.strategy}, {result.turns}" if asked or departs else "–"),
        ("Prompt", result.prompt_version or "–"),
        ("Settings", settings or ("the provider's own" if asked else "–")),
        ("Integrity", result.integrity),
    ]
