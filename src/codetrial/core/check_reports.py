"""What `check` found: what `--json` prints and the store keeps."""

from codetrial.core.findings import Finding, Severity
from codetrial.core.records import Record

OPINION = "review"
"""The dimension of all that a model says. No gate looks at it."""


class Placed(Finding):
    """A finding, with what is needed to show and recognise it once the file has changed."""

    source: str = ""
    scope: str = ""
    """The function or class that it is in."""
    fingerprint: str = ""


class FileMeasures(Record):
    source_lines: int
    complexity: int
    maintainability: float


class Coverage(Record):
    statements: int
    missed: tuple[int, ...]


class Tested(Record, omit_defaults=False):
    passed: int
    failed: int
    skipped: int
    coverage: float | None = None
    """The share of the checked files' statements that ran. Test files do not count."""
    files: dict[str, Coverage] = {}


class Mutated(Record):
    mutants: int
    caught: int


class Fuzzed(Record):
    functions: int
    calls: int
    skipped: dict[str, str]
    """The reason, by `path::function`."""


class Reviewed(Record):
    model: str
    files: int
    cost_usd: float | None


class CheckReport(Record, omit_defaults=False):
    check: str
    created: str
    folder: str
    """Where the command ran. Relative paths start here."""
    root: str
    """The top of the repository, or else of the project."""
    paths: tuple[str, ...]
    since: str | None
    files: int
    findings: tuple[Placed, ...]
    accepted: int
    """How many findings the baseline hides."""
    fail_on: Severity | None
    blocking: int
    """How many findings fail the gate."""
    measures: dict[str, FileMeasures] = {}
    tests: Tested | None = None
    mutation: Mutated | None = None
    fuzz: Fuzzed | None = None
    review: Reviewed | None = None
    sandbox: str | None = None
    python: str | None = None
    notes: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    """What was asked for and could not be done."""
