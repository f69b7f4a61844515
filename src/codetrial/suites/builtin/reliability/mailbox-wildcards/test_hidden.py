import pytest
from solution import Broker


def bound(*bindings):
    broker = Broker()
    for binding in bindings:
        broker.bind(*binding.split())
    return broker


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("A.*", "a.b A.B a.*", "a a.b.c b.a"),
        ("a.**", "a a.b a.b.c", "ab b.a"),
        ("**", "a a.b", ""),
        ("**.z", "z a.z z.z", "z.a az"),
        ("a.**.b.*", "a.b.c a.b.b.c a.x.y.b.b", "a.b a.b.c.d"),
        ("**.*.**", "a a.b.c", ""),
        ("a*.***", "a*.***", "ab.c a*.c a.***"),
        ("a.b", "a.b", "a.* ** axb"),
    ],
)
def test_matching(pattern, matching, other):
    broker = bound(f"{pattern} m")
    for topic in matching.split():
        assert broker.publish(topic, topic) == ["m"]
    for topic in other.split():
        assert broker.publish(topic, topic) == ["lost"]
    assert (broker.drain("m"), broker.drain("lost"), broker.drain("m")) == (
        matching.split(),
        other.split(),
        [],
    )


def test_order_and_single_delivery():
    broker = bound("** c", "t.u x", "t.* a", "t.u z", "T.U y", "t.u x", "*.u x", "** a", "** b")
    assert broker.publish("t.u", 1) == ["y", "z", "x", "a", "b", "c"]
    assert broker.drain("x") == broker.drain("a") == [1]


def test_a_topic_that_spells_a_pattern_is_not_an_exact_match():
    assert bound("t.* a", "t.* b", "t.* c").publish("t.*", 1) == ["a", "b", "c"]


def test_unbind():
    broker = bound("t.u a", "t.* a", "t.* b")
    broker.unbind("**", "b")
    broker.unbind("T.*", "a")
    assert broker.publish("t.u", 1) == ["a", "b"]
    assert broker.publish("t.v", 1) == ["b"]
