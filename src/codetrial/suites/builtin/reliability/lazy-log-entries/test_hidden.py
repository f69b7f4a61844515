import pytest
from solution import log_entries


def entries(lines, *args):
    return [(e["line"], e["level"], e["message"]) for e in log_entries(iter(lines), *args)]


def test_no_entries():
    assert entries([]) == []
    assert entries(["banner", ""]) == []


def test_grouping():
    lines = [
        "banner",
        "INFO: a: b \r\n",
        "\n",
        "ERROR",
        "WARN:x",
        " INFO: y",
        "info: z ",
        "",
        "\r\n",
        "WARN: \n",
        "ERROR: ",
        "end",
    ]
    assert entries(lines) == [
        (2, "INFO", "a: b \n\nERROR\nWARN:x\n INFO: y\ninfo: z "),
        (10, "WARN", ""),
        (11, "ERROR", "\nend"),
    ]


@pytest.mark.parametrize(
    ("level", "messages"),
    [
        ("DEBUG", ["e", "d\nmore", "w", "i"]),
        ("INFO", ["e", "w", "i"]),
        ("WARN", ["e", "w"]),
        ("ERROR", ["e"]),
    ],
)
def test_levels(level, messages):
    assert [
        e[2] for e in entries(["ERROR: e", "DEBUG: d", "more", "WARN: w", "INFO: i"], level)
    ] == messages
