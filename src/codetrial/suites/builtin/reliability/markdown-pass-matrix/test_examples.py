from solution import pass_matrix


def test_matrix():
    runs = [("api", "linux", True), ("ui", "mac", False), ("ui", "linux", True)]
    assert pass_matrix(runs).splitlines() == [
        "| Suite | linux |  mac |  All |",
        "| :---- | ----: | ---: | ---: |",
        "| ui    |  100% |   0% |  50% |",
        "| api   |  100% |    - | 100% |",
    ]
