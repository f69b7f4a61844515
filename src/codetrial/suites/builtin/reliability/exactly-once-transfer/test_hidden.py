import contextlib
import itertools
import json
import random

import pytest
from solution import transfer

DEBIT, CREDIT, REFUND = ("account/a", -10), ("account/b", 10), ("account/a", 10)
MOVES = {
    "done": [[DEBIT, CREDIT]],
    "closed": [[DEBIT, REFUND], []],
    "insufficient": [[]],
}
STARTS = [(10, True, "done"), (30, False, "closed"), (9, False, "insufficient")]


class Bank:
    """Holds the data, and notes each write of transfer t that breaks a rule."""

    def __init__(self, balance, is_open):
        self.rows, self.moves, self.outcomes, self.faults = {}, [], [], []
        for name, funds in (("a", balance), ("b", 0)):
            account = {"balance": funds, "open": name == "b" and is_open, "marks": {"x": 1}}
            self.rows[f"account/{name}"] = json.dumps(account | {"owner": name}), 1

    def read(self, key):
        text, version = self.rows.get(key, ("null", 0))
        return json.loads(text), version

    def write(self, key, value, version):
        old, current = self.read(key)
        if version != current:
            return False
        self.rows[key] = json.dumps(value), version + 1
        if key != "transfer/t":
            self.audit(key, old, self.read(key)[0])
        return True

    def audit(self, key, old, new):
        change = new.pop("balance") - old.pop("balance")
        marked = "t" in new["marks"]
        for account in (old, new):
            account["marks"].pop("t", None)
        if change:
            self.moves.append((key, change))
        if old != new or self.read(key)[0]["balance"] < 0:
            self.faults.append("overdrawn, or changed another field")
        if (key, change) == CREDIT and not old["open"]:
            self.faults.append("credited a closed account")
        if self.outcomes and (change or marked):
            self.faults.append("wrote after the end")

    def meddle(self, name, **fields):
        account, version = self.read(f"account/{name}")
        account["marks"][f"x{version}"] = 1
        self.rows[f"account/{name}"] = json.dumps(account | fields), version + 1

    def call(self, before=None, fail_at=None, applied=False):
        """Make one call, and return how many times it used the store."""
        link = Link(self, before or {}, fail_at, applied)
        try:
            outcome = transfer(link, "t", "a", "b", 10)
        except TimeoutError:
            assert link.uses == fail_at + 1
        else:
            assert fail_at is None or link.uses <= fail_at
            assert self.moves in MOVES[outcome]
            assert all("t" not in self.read(f"account/{name}")[0]["marks"] for name in "ab")
            self.outcomes.append(outcome)
        assert self.faults == []
        assert len(set(self.outcomes)) <= 1
        return link.uses


class Link:
    def __init__(self, bank, before, fail_at, applied):
        self.bank, self.before, self.fail_at, self.applied = bank, before, fail_at, applied
        self.uses = 0

    def use(self, action):
        number, self.uses = self.uses, self.uses + 1
        assert number < 500, "the call does not finish"
        if number in self.before:
            self.before[number]()
        if number == self.fail_at:
            if self.applied:
                action()
            raise TimeoutError
        return action()

    def get(self, key):
        return self.use(lambda: self.bank.read(key))

    def put(self, key, value, version):
        return self.use(lambda: self.bank.write(key, value, version))


def flip(bank):
    """Change the accounts so that a fresh decision would differ."""
    bank.meddle("a", balance=0 if bank.read("account/a")[0]["balance"] >= 10 else 50)
    bank.meddle("b", open=not bank.read("account/b")[0]["open"])


@pytest.mark.parametrize(("balance", "is_open", "outcome"), STARTS)
def test_outcome_is_remembered(balance, is_open, outcome):
    bank = Bank(balance, is_open)
    bank.call()
    flip(bank)
    bank.call()
    assert bank.outcomes == [outcome] * 2


@pytest.mark.parametrize(("balance", "is_open", "outcome"), STARTS)
def test_failure_at_every_step(balance, is_open, outcome):
    for step, applied in itertools.product(range(Bank(balance, is_open).call()), (False, True)):
        bank = Bank(balance, is_open)
        bank.call(fail_at=step, applied=applied)
        bank.call()
        assert bank.outcomes == [outcome]


@pytest.mark.parametrize(("balance", "is_open", "outcome"), STARTS)
def test_other_writers_at_every_step(balance, is_open, outcome):
    for step in range(Bank(balance, is_open).call()):
        bank = Bank(balance, is_open)
        bank.call({step: lambda bank=bank: (bank.meddle("a"), bank.meddle("b"))})
        assert bank.outcomes == [outcome]


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("order", ["c", "fc", "cf"])
def test_overtaken_at_every_step(start, order):
    for step in range(Bank(*start[:2]).call()):
        bank = Bank(*start[:2])

        def overtake(bank=bank):
            for action in order:
                (Bank.call if action == "c" else flip)(bank)

        bank.call({step: overtake})
        assert len(bank.outcomes) == 2


@pytest.mark.parametrize("start", STARTS)
def test_overlapping_calls_that_fail(start):
    rng, steps = random.Random(start[0]), Bank(*start[:2]).call()
    for _ in range(30):
        bank = Bank(*start[:2])

        def rival(bank=bank):
            if rng.random() < 0.5:
                flip(bank)
            bank.call(fail_at=rng.randrange(steps), applied=True)

        bank.call(dict.fromkeys(rng.choices(range(steps), k=2), rival))
        bank.call()


@pytest.mark.parametrize(
    ("terms", "error"),
    [
        (("a", "b", True), TypeError),
        (("a", "b", 1.0), TypeError),
        (("a", "b", 0), ValueError),
        (("a", "a", 1), ValueError),
        (("a", "z", 1), KeyError),
        (("z", "b", 1), KeyError),
    ],
)
def test_bad_arguments(terms, error):
    bank = Bank(10, True)
    rows = dict(bank.rows)
    with pytest.raises(error):
        transfer(Link(bank, {}, None, False), "t", *terms)
    assert bank.rows == rows


@pytest.mark.parametrize("terms", [("a", "b", 1), ("b", "a", 10)])
def test_id_is_taken_by_the_first_write(terms):
    for step in range(Bank(10, True).call()):
        bank = Bank(10, True)
        untouched = dict(bank.rows)
        with contextlib.suppress(TimeoutError):
            transfer(Link(bank, {}, step, True), "t", "a", "b", 10)
        rows = dict(bank.rows)
        if rows != untouched:
            with pytest.raises(ValueError):
                transfer(Link(bank, {}, None, False), "t", *terms)
            assert bank.rows == rows
