from solution import website_link


def test_no_caption():
    assert (
        website_link("http://bo.example/a", "")
        == '<a href="http://bo.example/a">http://bo.example/a</a>'
    )


def test_no_url():
    assert website_link("", "Blog") == ""
