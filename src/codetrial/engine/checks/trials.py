"""The parts of a check that run the project's code, in a sandbox made for its interpreter."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from codetrial.core.check_reports import Fuzzed, Mutated, Tested
from codetrial.core.errors import InputError, SandboxError
from codetrial.core.findings import Finding
from codetrial.core.limits import MEBIBYTE, Limits, usable_cores
from codetrial.core.options import Options
from codetrial.core.plans import Grading
from codetrial.engine.checks.bench import Bench, read
from codetrial.engine.checks.changes import Change
from codetrial.engine.checks.fuzzing import fuzz
from codetrial.engine.checks.interpreters import Toolchain, toolchain_for
from codetrial.engine.checks.project import Project, is_test
from codetrial.engine.checks.settings import Settings
from codetrial.engine.checks.snapshot import take_snapshot
from codetrial.engine.checks.sources import Sources
from codetrial.engine.checks.testing import Suite
from codetrial.engine.observing import UNISOLATED, Observer
from codetrial.graders.base import Workshop
from codetrial.graders.proof import open_sandbox
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job, Sandbox

_BUILD_FILES = ("setup.py", "noxfile.py", "docs/conf.py", "doc/conf.py")
_ASIDES = ("doc/", "docs/", "examples/", "benchmarks/")


@dataclass(slots=True)
class Trials:
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    tests: Tested | None = None
    mutation: Mutated | None = None
    fuzz: Fuzzed | None = None
    sandbox: str | None = None
    python: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    project: Project
    python: str | None
    sources: Sources
    texts: Mapping[str, str]
    """Of the files to report on."""
    changes: Mapping[str, Change]


def run_trials(
    subject: Subject, settings: Settings, options: Options, observer: Observer
) -> Trials:
    toolchain = toolchain_for(subject.project, subject.python, trusted=settings.python_is_trusted)
    files, large = take_snapshot(subject.project, subject.sources.paths.values(), settings.exclude)
    grading = Grading(seed=options.seed or 0, memory_bytes=(options.memory or 0) * MEBIBYTE)
    trials = Trials(python=toolchain.name)
    if subject.python is None:
        trials.notes.append(
            "The project has no virtual environment, so it ran with the packages beside "
            "codetrial. --python names another."
        )
    if large:
        trials.notes.append(f"Too large to copy into the sandbox: {', '.join(large[:5])}.")
    workers = options.workers or usable_cores()
    with open_sandbox(options.sandbox, workers, toolchain.view) as pool:
        trials.sandbox = pool.level
        if pool.level == "none":
            observer.warn(UNISOLATED)
        bench = Bench(
            workshop=Workshop(sandbox=pool, workers=pool.size, grading=grading),
            files=files,
            import_folders=toolchain.import_folders,
            texts=_product({name: text for name, text in subject.texts.items() if name in files}),
            changes=subject.changes,
            progress=observer.progress,
        )
        try:
            _try_out(bench, toolchain, settings, trials)
        except SandboxError as error:
            trials.errors.append(f"the sandbox failed: {error}")
    return trials


def _try_out(bench: Bench, toolchain: Toolchain, settings: Settings, trials: Trials) -> None:
    testing = settings.tests or settings.mutate
    wanted = ["pytest", "coverage"] * testing + ["hypothesis"] * settings.fuzz
    missing = _missing(wanted, bench.workshop.sandbox, toolchain)
    if needed := missing.get("pytest") or missing.get("hypothesis"):
        raise InputError(needed)
    trials.notes += missing.values()
    # Before fuzzing, which leaves Hypothesis imported where pytest would rewrite its plugin.
    if testing:
        suite = Suite(bench, settings.timeout, coverage=not missing)
        trials.tests = suite.test()
        trials.mutation = suite.mutate(settings.mutants) if settings.mutate else None
        trials.findings += suite.findings
        trials.notes += suite.notes
        trials.errors += suite.errors
    if settings.fuzz:
        found, trials.fuzz = fuzz(bench, settings.examples, settings.timeout)
        trials.findings += found


def _missing(tools: list[str], sandbox: Sandbox, toolchain: Toolchain) -> dict[str, str]:
    """What to say about each tool that cannot be imported in there."""
    job = Job(candidate=programs.program("project.copies", tools, Limits(cpu_seconds=60)))
    told = read(sandbox.run(job)["candidate"])
    causes = dict.fromkeys(tools, told.ending) | {event.name: event.text for event in told.events}
    return {
        tool: f"The project's {toolchain.name} has no {tool} that works ({cause}), and "
        f"codetrial has none that suits it. Install it: "
        f"{shlex.quote(toolchain.command)} -m pip install {tool}"
        for tool, cause in causes.items()
        if cause
    }


def _product(texts: Mapping[str, str]) -> dict[str, str]:
    """Examples count only where they are all that was named."""
    code = [n for n in texts if not (is_test(n) or n in _BUILD_FILES or n.endswith(".pyi"))]
    shipped = [name for name in code if not name.startswith(_ASIDES)]
    return {name: texts[name] for name in shipped or code}
