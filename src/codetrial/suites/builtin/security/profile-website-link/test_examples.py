from solution import website_link


def test_link():
    assert website_link("https://ann.example/", "Blog") == '<a href="https://ann.example/">Blog</a>'
