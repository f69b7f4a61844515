from solution import set_param


def test_other_pairs_stay():
    assert set_param("/f?q=a%20b&new&page=1#top", "page", 2) == "/f?q=a%20b&new&page=2#top"
