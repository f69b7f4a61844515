from solution import render


def test_loop():
    data = {"who": "A&B", "items": [{"sku": "x"}, {"sku": "y"}]}
    assert render("{{who}}: {{#items}}{{sku}} {{/items}}", data) == "A&amp;B: x y "
