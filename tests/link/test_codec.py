import array
import collections
import contextlib
import datetime
import ipaddress
import json
import pathlib
import re
import types
import zoneinfo

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from codetrial.languages.python.runtime import fingerprints
from codetrial.languages.python.runtime.link import codec
from codetrial.languages.python.runtime.matching import matches

PLAIN = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(-(1 << 700), 1 << 700),
    st.floats(allow_nan=False),
    st.complex_numbers(allow_nan=False),
    st.text(),
    st.binary(),
)
LIBRARY = st.one_of(
    st.decimals(allow_nan=False),
    st.fractions(),
    st.dates(),
    st.times(),
    st.datetimes(timezones=st.none() | st.timezones()),
    st.timedeltas(),
    st.uuids(),
    st.ip_addresses(),
)


def nested(leaves):
    return st.recursive(
        leaves,
        lambda inner: st.one_of(
            st.lists(inner, max_size=4),
            st.lists(inner, max_size=4).map(tuple),
            st.dictionaries(leaves, inner, max_size=3),
            st.frozensets(st.integers(0, 7), max_size=3),
        ),
        max_leaves=10,
    )


def copied(value):
    return codec.read_data(codec.write_data(value))


@given(nested(PLAIN | LIBRARY))
def test_a_value_crosses_with_its_type_and_content(value):
    assert copied(value) == value
    assert repr(copied(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        float("nan"),
        "\ud800",
        bytearray(b"a"),
        range(1, 9, 2),
        {1, 2},
        {"a": 1}.keys(),
        collections.Counter("aab"),
        collections.OrderedDict(b=1, a=2),
        collections.defaultdict(None, a=[1]),
        collections.deque([1, 2], maxlen=3),
        collections.ChainMap({1: 2}, {}),
        collections.UserList([1]),
        array.array("d", [1.5]),
        types.SimpleNamespace(a=1),
        types.MappingProxyType({1: 2}),
        pathlib.Path("a/b"),
        re.compile("a+", re.I),
        ipaddress.ip_network("10.0.0.0/8"),
        datetime.timezone(datetime.timedelta(hours=2), "EET"),
        datetime.datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("Europe/Oslo")),
        numpy.arange(6, dtype="i2").reshape(2, 3).T,
        numpy.array([], dtype="f4"),
        numpy.array([1, "a", [2]], dtype=object),
        numpy.zeros(2, dtype=[("x", "i4"), ("y", "f8")]),
        numpy.float64(1.5),
        numpy.bool_(True),
        numpy.datetime64("2024-01-02"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_library_types_cross(value):
    assert (type(copied(value)), repr(copied(value))) == (type(value), repr(value))


def test_huge_integers_depth_cycles_and_shared_parts_cross():
    shared, deep = [10**5000], []
    for _ in range(20_000):
        deep = [deep]
    loop = {"twice": (shared, shared), "deep": deep}
    loop["self"] = loop
    result = copied(loop)
    assert result["self"] is result
    assert result["twice"][0] is result["twice"][1]
    assert result["twice"][0] == shared
    depth, inner = 0, result["deep"]
    while inner:
        depth, inner = depth + 1, inner[0]
    assert depth == 20_000


@pytest.mark.parametrize("name", ["os.system", "builtins.eval", "builtins.open", "pickle.loads"])
def test_a_message_cannot_name_a_function(name):
    with pytest.raises(KeyError):
        codec.read_data(json.dumps(["true", ["build", name, 1]]))


def test_a_message_cannot_make_an_array_of_pointers():
    tokens = ["|O8", 1, "41" * 8, ["build", "builtins.bytes", 1], ["build", "numpy.ndarray", 3]]
    with pytest.raises(ValueError, match=r"(?i)object"):
        codec.read_data(json.dumps(tokens))


@given(nested(PLAIN))
def test_a_small_fingerprint_holds_its_value(value):
    mark = fingerprints.of(fingerprints.serialise(value))
    assert fingerprints.split(mark + mark) == [mark, mark]
    if fingerprints.holds_value(mark):
        assert repr(fingerprints.value_of(mark)) == repr(value)


@given(nested(PLAIN), nested(PLAIN))
def test_only_equal_values_share_a_fingerprint(first, second):
    marks = {fingerprints.of(fingerprints.serialise(value)) for value in (first, second)}
    assert len(marks) == 2 or first == second


@given(st.sampled_from(b"([{<ilsugyc"), st.binary(max_size=30))
def test_any_bytes_give_plain_data_or_a_value_error(code, rest):
    with contextlib.suppress(ValueError):
        assert fingerprints.serialise(fingerprints.value_of(bytes([1, code]) + rest)) is not None


def test_a_numpy_number_is_not_mistaken_for_its_bytes():
    assert fingerprints.serialise([{"a": numpy.float64(1)}]) is None


@pytest.mark.parametrize(
    ("actual", "expected", "tolerance", "verdict"),
    [
        (True, 1, 0, True),
        ((1,), [1], 0, False),
        (0.3 + 9e-7, 0.3, 0, True),
        (0.3 + 2e-6, 0.3, 0, False),
        (1e12 + 1e4, 1e12, 0, True),
        (1, 1.0000001, 0, False),
        ([1, 2.0000001], [1.0, 2.0], 0, True),
        ([1.0], [1.0, 1.0], 0, False),
        ([[1.0000001]], [[1.0]], 0, False),
        ([[1.00001]], [[1.0]], 1e-4, True),
        (float("nan"), float("nan"), 1, False),
        (1e308, float("inf"), 1, False),
        ("1", "1.0", 1, False),
        ([numpy.int64(0), numpy.float32(0.3000005)], [0.0, 0.3], 0, True),
        ((numpy.longdouble(1e-9), numpy.array(1e-9)), (0.0, 0.0), 0, True),
        ([numpy.float32(0.31)], [0.3], 0, False),
        ([numpy.str_("1")], [1.0], 0, False),
        (numpy.float64(1e-9), 0.0, 0, False),
    ],
)
def test_results_are_compared_by_evalplus_rules(actual, expected, tolerance, verdict):
    assert matches(actual, expected, tolerance) is verdict
