from solution import enrich


def test_yields_as_soon_as_it_can():
    taken = []

    def records():
        for user in [None, 1, None, 2, 2, 1, 3, 1, 1, 1, 1, *range(4, 50)]:
            taken.append(user)
            yield {"user": user}

    results = enrich(records(), lambda ids: {1: "a"} if 1 in ids else {}, 2, 4)
    assert taken == []
    for most in [1, 4, 4, 4, 5, 6, 10, 10, 10, 10, 11]:
        next(results)
        assert len(taken) <= most
