import json

from solution import transfer


class Store:
    def __init__(self, **balances):
        self.rows = {}
        for name, balance in balances.items():
            self.put(f"account/{name}", {"balance": balance, "open": True, "marks": {}}, 0)

    def get(self, key):
        text, version = self.rows.get(key, ("null", 0))
        return json.loads(text), version

    def put(self, key, value, version):
        if self.get(key)[1] != version:
            return False
        self.rows[key] = json.dumps(value), version + 1
        return True


def test_repeated_call_moves_the_money_once():
    store = Store(a=50, b=0)
    assert [transfer(store, "t1", "a", "b", 20) for _ in range(2)] == ["done", "done"]
    assert store.get("account/a")[0] == {"balance": 30, "open": True, "marks": {}}
    assert store.get("account/b")[0] == {"balance": 20, "open": True, "marks": {}}
