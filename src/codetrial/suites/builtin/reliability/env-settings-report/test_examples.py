import pytest
from solution import SettingsError, load_settings


def test_defaults(monkeypatch):
    monkeypatch.setenv("APP_HOST", "db")
    assert load_settings() == {
        "host": "db",
        "port": 8080,
        "timeout": 30.0,
        "tls": False,
        "cert": None,
    }


def test_two_problems(monkeypatch):
    monkeypatch.setenv("APP_PORT", "http")
    with pytest.raises(SettingsError) as caught:
        load_settings()
    assert caught.value.problems == {"APP_HOST": "missing", "APP_PORT": "invalid"}
