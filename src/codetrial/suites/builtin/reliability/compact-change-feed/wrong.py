# Flaw: adopts the first change's own fields dict, and then writes later updates into it.
def compact(changes: list[dict]) -> list[dict]:
    existed: dict[str, bool] = {}
    deleted: dict[str, dict] = {}
    live: dict[str, dict] = {}
    for change in changes:
        op, key = change["op"], change["key"]
        existed.setdefault(key, op != "insert")
        if op == "delete":
            live.pop(key, None)
            if existed[key]:
                deleted[key] = {"op": op, "key": key}
            continue
        if key not in live:
            live[key] = {
                "op": "replace" if deleted.pop(key, None) else op,
                "key": key,
                "fields": change["fields"],
            }
        net = live[key]
        for name, value in change["fields"].items():
            if value is None and net["op"] != "update":
                net["fields"].pop(name, None)
            else:
                net["fields"][name] = value
    return [
        *deleted.values(),
        *(net for net in live.values() if net["fields"] or net["op"] != "update"),
    ]
