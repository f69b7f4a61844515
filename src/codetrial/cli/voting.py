"""`votes`."""

import itertools
from argparse import Namespace

from codetrial.arena.live.ledger import Ledger
from codetrial.cli.console import print_json
from codetrial.core.errors import InputError
from codetrial.core.folders import store_folder
from codetrial.core.text import printable
from codetrial.engine.outputs import writable
from codetrial.engine.rows import write_rows
from codetrial.reports.wording import count
from codetrial.store.store import Store


def export(arguments: Namespace) -> int:
    out = writable(arguments.output) or arguments.output
    with Store(create=False) as store:
        records = Ledger(store).records(unvoted=arguments.unvoted)
        first = next(records, None)
        if first is None:
            raise InputError(
                f"there are no votes in {store_folder()}. Collect some with `codetrial serve`."
            )
        counter = itertools.count()
        numbered = zip(itertools.chain([first], records), counter, strict=False)
        write_rows(out, (record for record, _ in numbered))
    total = next(counter)
    if arguments.json:
        print_json({"file": out, "battles": total})
    else:
        print(printable(f"Wrote {count(total, 'battle')} to {out}."))
    return 0
