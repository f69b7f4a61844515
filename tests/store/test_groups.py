from collections import Counter

import pytest
from made_runs import make_run
from msgspec.structs import replace

from codetrial.core.attempts import Grade
from codetrial.core.records import encode
from codetrial.engine.surveys import Survey, line_of
from codetrial.store import groups
from codetrial.store.groups import counted_outcomes
from codetrial.store.store import Store


def test_attempts_counted_together_are_the_attempts_one_by_one(old_store):
    def key(outcome):
        return outcome.task_id, outcome.attempt.exchanges, encode(outcome.grades)

    with Store() as store:
        sizes = []
        for run in store.runs():
            counted = Counter()
            for outcome, times in counted_outcomes(store, run):
                counted[key(outcome)] += times
                sizes.append(times)
            singly = Counter(key(outcome) for _, outcome in store.outcomes(run))
            assert list(counted.items()) == list(singly.items())
    assert max(sizes) == 2


@pytest.mark.parametrize("page", [1, 2, 100])
def test_lines_made_group_by_group_are_the_lines_one_by_one(page, monkeypatch):
    monkeypatch.setattr(groups, "PAGE", page)
    name = make_run({"m": ["PPP", "LFL", "EE?", "T-T"], "n": ["PPP", "FFE", "??P", "---"]})
    with Store() as store:
        run = store.find_run(name)
        errors = [(n, outcome.attempt) for n, outcome in store.outcomes(run) if outcome.is_error]
        # As resuming does: a new grade, and new answers, of which one is not graded yet.
        store.add_grade([errors[0][0]], "tests", Grade(status="pass"), None)
        again = [store.add_attempt(name, replace(each, answer="new")) for _, each in errors[1:]]
        store.add_grade(again[:1], "tests", Grade(status="crash"), None)
        survey = Survey(run, store)
        singly = tuple(line_of(run, outcome) for _, outcome in store.outcomes(run))
        assert survey.lines == singly
        assert tuple(survey.line_at(line.position) for line in singly) == singly
    assert [line.status for line in singly[6:9]] == ["pass", "crash", "unfinished"]
