from solution import next_release


def test_feature_beats_fix():
    assert next_release("1.4.2", ["fix: typo", "feat(api): paging"]) == "1.5.0"
