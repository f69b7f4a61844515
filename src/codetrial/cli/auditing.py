"""`audit`."""

import re
from argparse import Namespace

import msgspec

from codetrial.cli.console import print_json
from codetrial.core.errors import FAILED, InputError
from codetrial.engine.history import events
from codetrial.reports.audit import BLIND_SPOT, print_audit
from codetrial.store.audit import verify
from codetrial.store.store import Store

_SHOWN = 50


def audit(arguments: Namespace) -> int:
    if arguments.head is not None and not re.fullmatch("[0-9a-f]{32}", arguments.head):
        # Else a slip in copying it would be reported as a rewritten history.
        raise InputError(f"{arguments.head!r} is no head. Give all 32 digits that `audit` printed.")
    with Store(create=False) as store:
        found = verify(store, arguments.head)
        run = store.find_run(arguments.run).id if arguments.run else None
        listed, earlier = events(store, run, None if arguments.all or arguments.json else _SHOWN)
    if arguments.json:
        verdict = {"ok": not found.problems} | msgspec.structs.asdict(found)
        print_json(verdict | {"history": listed, "cannot_see": BLIND_SPOT})
    else:
        print_audit(listed, earlier, found, arguments.head)
    return FAILED if found.problems else 0
