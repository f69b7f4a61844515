"""`compare`."""

from argparse import Namespace

import msgspec

from codetrial.cli.console import print_json
from codetrial.cli.gating import fail_on, failures
from codetrial.engine.decisions import comparing, gates
from codetrial.engine.decisions.pairing import pairings
from codetrial.reports.comparison import print_comparisons
from codetrial.reports.gates import print_rulings
from codetrial.store.store import Store


def compare(arguments: Namespace) -> int:
    limits = gates.load_gates() if arguments.gate else []
    metric = arguments.metric or comparing.METRIC
    with Store(create=False) as store:
        paired = pairings(arguments.runs, store)
        pairs, notes = paired.found, paired.notes
        source = store if arguments.diff else None
        found = [comparing.compare(pair, len(pairs), metric, source) for pair in pairs]
        rulings, gaps = gates.on_comparisons(limits, paired, found, store)
    worse = [each for each in found if each.verdict == "worse"]
    if arguments.json:
        first = msgspec.structs.asdict(found[0])
        whole = {"comparisons": found, "regression": bool(worse), "gates": rulings}
        print_json(first | whole | {"notes": [*found[0].notes, *notes]})
    else:
        print_comparisons(found, notes)
        print_rulings(rulings)
    drops = [
        f"Regression: {metric} of {each.candidate.name} on {' + '.join(each.suites)} is "
        f"{-100 * each.difference.value:.1f} points below that of {each.baseline.name}."
        for each in worse
    ]
    if not arguments.fail_on_regression:
        return fail_on(failures(rulings), gaps)
    gaps += (
        f"A regression cannot be ruled out: no task of {sheet.suite.name} is graded in both "
        f"{old.name} and {new.name}. Finish the runs."
        for old, new, ((_, sheet),) in paired.ungraded
    )
    return fail_on([*drops, *failures(rulings)], gaps)
