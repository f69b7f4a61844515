"""`codetrial human-eval` and `codetrial evalplus`."""

from collections.abc import Sequence

from codetrial.cli import fire_style
from codetrial.cli.running import session_for
from codetrial.core.errors import InputError
from codetrial.core.options import parse_options
from codetrial.core.records import Record


class _HumanEvalArguments(Record):
    sample_file: str
    k: str = "1,10,100"
    n_workers: int = 4
    timeout: float = 3.0
    problem_file: str | None = None
    ignore_incomplete: bool = False
    extract: bool = False
    cache: bool = True
    sandbox: str | None = None


def human_eval(arguments: Sequence[str]) -> int:
    from codetrial.compat.human_eval.evaluation import evaluate_file

    if _wants_help(arguments):
        print(fire_style.usage("human-eval", _HumanEvalArguments))
        return 0
    given = fire_style.parse(arguments, _HumanEvalArguments)
    try:
        ks = [int(k) for k in given.k.strip("[]()'\" ").rstrip(",").split(",")]
    except ValueError:
        raise InputError(f"--k cannot be {given.k!r}. Write it like --k=1,10.") from None
    theirs = {
        "k": ks,
        "workers": given.n_workers,
        "timeout": given.timeout,
        "data": given.problem_file,
    }
    ours = {"extract": given.extract, "cache": given.cache, "sandbox": given.sandbox}
    options = parse_options(theirs | ours)
    with session_for(("codetrial", "human-eval", *arguments)) as session:
        figures = evaluate_file(session, given.sample_file, options)
    print(figures)
    return 0


def evalplus(arguments: Sequence[str]) -> int:
    from codetrial.compat.evalplus._scoring import Arguments, evaluate_samples

    if _wants_help(arguments):
        print(fire_style.usage("evalplus", Arguments))
        return 0
    given = fire_style.parse(arguments[list(arguments[:1]) == ["evaluate"] :], Arguments)
    with session_for(("codetrial", "evalplus", *arguments)) as session:
        evaluate_samples(session, given)
    return 0


def _wants_help(arguments: Sequence[str]) -> bool:
    return "--help" in arguments or "-h" in arguments
