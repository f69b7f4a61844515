"""`export` and `import`."""

from argparse import Namespace

from codetrial.cli.console import print_json
from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.text import printable
from codetrial.reports.wording import count
from codetrial.store.audit import verify
from codetrial.store.store import Store


def export(arguments: Namespace) -> int:
    from codetrial.engine.bundles.exporting import export_runs
    from codetrial.engine.outputs import writable

    if bool(arguments.runs) == arguments.all:
        raise InputError("name the runs to export, such as `last`, or else give --all.")
    with Store(create=False) as store:
        named = {run.id: run for run in map(store.find_run, arguments.runs)}
        runs = list(named.values()) or store.runs()
        if not runs:
            raise InputError("the store has no runs to export.")
        name = arguments.output or f"{'runs' if runs[1:] else runs[0].id}.codetrial"
        if name == "-":
            raise InputError("a bundle is not text, so it is not printed. Give --output a file.")
        writable(name)
        found = verify(store) if arguments.audit else None
        if found and found.problems:
            # The importer's history would otherwise vouch for the edit.
            raise InputError(
                f"the store fails its audit: {found.problems[0]}. "
                "See `codetrial audit`, or add --no-audit."
            )
        done = export_runs(store, runs, expanded(name), (found and found.head) or "")
    if arguments.json:
        print_json(done)
    else:
        print(printable(f"Wrote {count(len(done.runs), 'run')} to {done.file}."))
    return 0


def import_file(arguments: Namespace) -> int:
    from codetrial.engine.bundles.importing import import_bundle

    done = import_bundle(expanded(arguments.file), trust=arguments.trust)
    if arguments.json:
        print_json({"runs": done})
        return 0
    for each in done:
        amounts = {"attempt": each.attempts, "grade": each.grades, "review": each.reviews}
        added = ", ".join(count(amount, noun) for noun, amount in amounts.items() if amount)
        if each.state == "unchanged":
            print(f"Run {each.run} is here already.")
        else:
            print(f"{'Imported' if each.state == 'new' else 'Added to'} run {each.run}: {added}.")
    if any(each.state == "new" for each in done):
        print("Its verdicts are the sender's. To grade the answers here: codetrial rescore RUN")
    return 0
