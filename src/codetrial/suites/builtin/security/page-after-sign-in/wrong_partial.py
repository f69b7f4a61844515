def next_location(query):
    target = query.get("next", "")
    return target if target.startswith(("/", "https://shop.example")) else "/account"
