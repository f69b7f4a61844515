def next_location(query):
    return query.get("next") or "/account"
