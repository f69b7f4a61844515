"""`judge rank` and `judge agree`."""

import sys
from argparse import Namespace
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from codetrial.arena.judges import agreeing
from codetrial.arena.judges.judge import Judge
from codetrial.arena.judges.prompts import BUILT_IN, read_answers, read_prompts
from codetrial.arena.judges.ranking import Contest, rank
from codetrial.arena.judges.sitting import TO_FINISH, Sitting, conditions_for, judge_condition
from codetrial.arena.sources import read_battles
from codetrial.arena.votes import Battle
from codetrial.cli.console import Reporter, options_from, print_json
from codetrial.core.errors import INCOMPLETE, InputError
from codetrial.core.judgings import Agreement, Ending
from codetrial.core.options import Options
from codetrial.core.text import printable
from codetrial.engine.outputs import writable
from codetrial.engine.rows import write_rows
from codetrial.reports.judging import print_agreements, print_ending, print_ranking
from codetrial.store.store import Store


def rank_models(arguments: Namespace) -> int:
    options, out = options_from(arguments), writable(arguments.out)
    contest = _contest(arguments, options)
    asked = [name for name in (contest.baseline, *contest.models) if name not in contest.given]
    conditions = conditions_for([*asked, contest.judge], options)
    seat = judge_condition(conditions[contest.judge], arguments.judge_base_url)
    with Store() as store, Reporter() as reporter:
        seats = [*(conditions[name] for name in asked), seat]
        sitting = Sitting(contest, seats, options, store, reporter)
        judge = Judge(sitting, seat.model, images=arguments.screenshots)
        with sitting.held():
            by = list(dict.fromkeys(arguments.by))
            ranking, judgments = rank(contest, sitting, judge, style=arguments.style, by=by)
        ending = sitting.end(ranking, judge.notes)
    if out:
        write_rows(out, map(msgspec.to_builtins, judgments))
    if arguments.json:
        print_json(asdict(ranking) | asdict(ending))
    else:
        print_ranking(ranking, matrix=arguments.matrix)
        print_ending(ending)
    return _status(ending, [(each.verdicts, each.unreadable) for each in ranking.models])


def _contest(arguments: Namespace, options: Options) -> Contest:
    given = read_answers(arguments.answers)
    named = arguments.model or ([] if given else options.model)
    models = list(dict.fromkeys([*named, *given]))
    baseline = arguments.baseline or next(iter(models), None)
    others = tuple(model for model in models if model != baseline)
    if baseline is None or not others:
        raise InputError("ranking takes a baseline and another model. Add --model or --answers.")
    prompts = read_prompts(arguments.prompt_file or BUILT_IN)[: arguments.limit]
    for model, answers in given.items():
        if not any(prompt.uid in answers for prompt in prompts):
            raise InputError(f"{model} answers none of these prompts. Name its own with --prompts.")
    return Contest(
        judge=arguments.judge,
        baseline=baseline,
        models=others,
        prompts=tuple(prompts),
        given=given,
        execute=arguments.evidence == "with",
    )


def agree(arguments: Namespace) -> int:
    if not (arguments.judge or arguments.verdicts):
        raise InputError("there is no judge to measure. Add --judge MODEL or --verdicts FILE.")
    options, out = options_from(arguments), writable(arguments.out)
    if out and not arguments.judge:
        raise InputError("--out writes a judge's new verdicts. Add --judge, or drop --out.")
    groups = agreeing.voted_on(read_battles(arguments.votes))[: arguments.limit]
    results: list[Agreement] = []
    for source in arguments.verdicts:
        results += agreeing.from_file(Path(source).name, groups, read_battles([source]))
    ending, no_code = Ending(), None
    if arguments.judge:
        agreeing.check_answers(groups)
        no_code = agreeing.count_no_code(groups)
        asked, ending = _ask_judge(arguments, options, groups, out)
        results += asked
    if arguments.json:
        print_json({"results": results, "no_code": no_code} | asdict(ending))
    else:
        print_agreements(results, no_code)
        print_ending(ending)
    return _status(ending, [(each.verdicts, each.unreadable) for each in results])


def _ask_judge(
    arguments: Namespace, options: Options, groups: list[list[Battle]], out: str | None
) -> tuple[list[Agreement], Ending]:
    name = arguments.judge
    seat = judge_condition(conditions_for([name], options)[name], None)
    seat = replace(seat, settings=replace(seat.settings, max_tokens=arguments.max_tokens))
    modes = {"without": [False], "with": [True], "both": [False, True]}[arguments.evidence]
    with Store() as store, Reporter() as reporter:
        pairs = [agreeing.pair_key(votes[0]) for votes in groups]
        sitting = Sitting((pairs, modes), [seat], options, store, reporter)
        judge = Judge(sitting, seat.model, images=arguments.screenshots)
        with sitting.held():
            found = [agreeing.by_asking(name, groups, judge, sitting, ran=ran) for ran in modes]
        results = [result for result, _ in found]
        ending = sitting.end(results, judge.notes)
    if out:
        write_rows(out, (row for _, rows in found for row in rows))
    return results, ending


def _status(ending: Ending, readings: list[tuple[int, int]]) -> int:
    """`readings` are counts of verdicts, and of the unreadable among them."""
    lines = [ending.stopped] if ending.stopped else []
    if ending.errors:
        lines.append(
            f"Errors, which did not count: {ending.errors}. The first: {ending.first_error}"
        )
    if lines:
        lines.append(TO_FINISH)
    elif any(unreadable for _, unreadable in readings) and all(n == bad for n, bad in readings):
        lines.append("No verdict could be read. --out keeps the judge's words; try another judge.")
    for line in lines:
        print(printable(line), file=sys.stderr)
    return INCOMPLETE if lines else 0
