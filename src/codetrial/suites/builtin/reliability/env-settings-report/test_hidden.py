import pytest
from solution import SettingsError, load_settings

DEFAULTS = {"host": "db", "port": 8080, "timeout": 30.0, "tls": False, "cert": None}


def load(monkeypatch, values):
    for name, value in {"HOST": "db", **values}.items():
        monkeypatch.setenv("APP_" + name, value)
    monkeypatch.setenv("APPLE", "not ours")
    return load_settings()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"HOST": " a.b\n", "PORT": " 1 "}, {"host": "a.b", "port": 1}),
        ({"PORT": "65535", "TIMEOUT": "1e-3"}, {"port": 65535, "timeout": 0.001}),
        ({"PORT": " ", "TIMEOUT": "", "TLS": "", "CERT": " "}, {}),
        *[
            ({"TLS": on, "CERT": "a b"}, {"tls": True, "cert": "a b"})
            for on in ("1", "True", "YES")
        ],
        *[({"TLS": off}, {}) for off in ("0", "FALSE", "no")],
        ({"CERT": "c"}, {"cert": "c"}),
    ],
)
def test_valid(monkeypatch, values, expected):
    assert load(monkeypatch, values) == DEFAULTS | expected


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("HOST", " ", "missing"),
        ("HOST", "a\tb", "invalid"),
        *[("PORT", v, "invalid") for v in ("0", "65536", "+80", "8_0", "80.0", "８０", "²")],
        *[("TIMEOUT", v, "invalid") for v in ("0", "-1", "nan", "inf", "1e999", "5s")],
        ("TLS", "on", "invalid"),
        ("PROT", "", "unknown"),
    ],
)
def test_one_problem(monkeypatch, name, value, problem):
    with pytest.raises(SettingsError) as caught:
        load(monkeypatch, {name: value})
    assert caught.value.problems == {"APP_" + name: problem}


def test_all_problems_and_no_secrets(monkeypatch):
    with pytest.raises(SettingsError) as caught:
        load(monkeypatch, {"HOST": "", "TIMEOUT": "s3cret", "TLS": "yes", "KEY": "s3cret"})
    assert isinstance(caught.value, ValueError)
    assert caught.value.problems == {
        "APP_HOST": "missing",
        "APP_TIMEOUT": "invalid",
        "APP_CERT": "missing",
        "APP_KEY": "unknown",
    }
    assert "s3cret" not in str(caught.value)
