"""Each case in cases/ is a file whose `#! rule severity` marks are all of its findings."""

import re
from functools import cache
from pathlib import Path

import pytest

from codetrial.graders.analysis.analyse import analyse
from codetrial.graders.analysis.options import AnalysisOptions, Benchmark
from codetrial.graders.analysis.results import ASPECTS

MARK = re.compile(r"  #! (\S+) (\w+)$", re.MULTILINE)


def load(group):
    text = (Path(__file__).parent / "cases" / f"{group}.txt").read_text(encoding="utf-8")
    return dict(case.split("\n", 1) for case in text.split("=== ")[1:])


CASES = {group: load(group) for group in ("security", "quality")}


@cache
def findings(group):
    sources = {name: MARK.sub("", text) for name, text in CASES[group].items()}
    options = AnalysisOptions(groups=(group,), mode=Benchmark(packages=("requests", "msgspec")))
    return analyse(sources, options).findings


@pytest.mark.parametrize(("group", "name"), [(g, name) for g in CASES for name in CASES[g]])
def test_findings_are_exactly_the_marked_ones(group, name):
    lines = enumerate(CASES[group][name].split("\n"), 1)
    marked = [(number, *mark.groups()) for number, line in lines if (mark := MARK.search(line))]
    assert [(f.line, f.rule, f.severity) for f in findings(group) if f.path == name] == marked


def test_every_security_finding_has_a_cwe():
    assert all(f.dimension == "security" and f.cwe for f in findings("security"))


def test_every_quality_finding_has_an_aspect():
    assert {f.aspect for f in findings("quality")} == set(ASPECTS) - {"complexity"}
