from model import play


def test_only_the_head_is_granted():
    script = "a t read, b t append, c t peek, d t append, e t read, f t peek, a, b, d"
    assert play(script)[-3:] == [["b", "c", "d"], [], ["e", "f"]]


def test_a_waiter_that_gives_up_lets_others_in():
    assert play("a t read, b t write, d t read, c t peek, b")[-1] == ["c", "d"]


def test_finish_frees_every_table():
    assert play("a t write, a u write, c t peek, b u read, z, a")[-2:] == [[], ["b", "c"]]


def test_plain_deadlock():
    assert play("a t write, b u write, a u read, b t read, b")[-2:] == ["deadlock", ["a"]]
