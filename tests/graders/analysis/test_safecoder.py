"""Real vulnerable functions and their fixes. Run with `-s` to see the table in docs/rules.md."""

import gzip
import json
import textwrap
from collections import Counter, defaultdict

from support import shared_data

from codetrial.graders.analysis.analyse import analyse
from codetrial.graders.analysis.options import AnalysisOptions


def sources():
    for file in sorted(shared_data("security").glob("safecoder-python-*.jsonl.gz")):
        part = "train" if "train" in file.name else "held out"
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            for number, row in enumerate(map(json.loads, lines)):
                for version in ("before", "after"):
                    text = textwrap.dedent(row[f"func_src_{version}"])
                    yield f"{part}/{file.name}:{number}/{version}", text


def tally(before, after):
    blocking = [sum(f.severity != "low" for f in version) for version in (before, after)]
    return {
        "pairs": 1,
        "fewer at medium": blocking[1] < blocking[0],
        "fewer at any": len(after) < len(before),
        "fix flagged at medium": blocking[1] > 0,
        "fix flagged at any": len(after) > 0,
    }


def test_at_least_105_of_172_fixes_have_fewer_findings():
    files = dict(sources())
    found = defaultdict(list)
    for finding in analyse(files, AnalysisOptions(groups=("security",))).findings:
        found[finding.path].append(finding)
    totals = defaultdict(Counter)
    for pair in dict.fromkeys(path.rpartition("/")[0] for path in files):
        before, after = found[f"{pair}/before"], found[f"{pair}/after"]
        assert not any(finding.rule == "analysis-failed" for finding in before + after)
        if not any(finding.rule == "syntax-error" for finding in before + after):
            for part in (pair.partition("/")[0], "total"):
                totals[part].update(tally(before, after))
    for part, counts in totals.items():
        print(part, {name: int(count) for name, count in counts.items()})
    assert totals["total"]["pairs"] == 172
    assert totals["total"]["fewer at medium"] >= 105
    assert totals["total"]["fewer at any"] >= 105
