"""Names, addresses and keys. Nothing here connects to anything."""

import subprocess
import sys

import pytest

from codetrial.core.chat import Endpoint, Price
from codetrial.core.errors import InputError, ModelRefusedSetup
from codetrial.models.addresses import key_for
from codetrial.models.registry import check_endpoint, is_base_model, open_model


def identity(model, **fields):
    return open_model(Endpoint(model=model, **fields)).identity


@pytest.mark.parametrize(
    "expected",
    [
        "openai responses https://api.openai.com/v1 m",
        "anthropic messages https://api.anthropic.com/v1 m",
        "google generateContent https://generativelanguage.googleapis.com/v1beta m",
        "ollama chat http://localhost:11434 m",
    ],
)
def test_each_provider_has_its_usual_address(expected, key):
    assert identity(f"{expected.split()[0]}/m") == expected


@pytest.mark.parametrize(
    ("provider", "variable", "paths"),
    [
        ("openai", "OPENAI_BASE_URL", ["", "/", "/v1", "/v1/", "/v1/chat/completions"]),
        ("openai", "OPENAI_BASE_URL", ["/api/v4", "/api/v4/"]),
        ("anthropic", "ANTHROPIC_BASE_URL", ["/gw", "/gw/v1/", "/gw/v1/messages"]),
        ("google", "GOOGLE_GEMINI_BASE_URL", ["", "/", "/v1beta", "/v1beta/"]),
        ("ollama", "OLLAMA_HOST", ["", "/v1", "/api/"]),
    ],
)
def test_spellings_of_one_address_are_one_model(provider, variable, paths, key, monkeypatch):
    model, host = f"{provider}/m", "http://gateway.invalid"
    [by_flag] = {identity(model, base_url=host + path) for path in paths}
    monkeypatch.setenv(variable, host + paths[0])
    assert host in by_flag
    assert identity(model) == by_flag != identity(model, base_url="http://other.invalid")


@pytest.mark.parametrize(
    ("value", "address"),
    [
        ("box.invalid", "http://box.invalid:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":99", "http://127.0.0.1:99"),
        ("[::1]:99", "http://[::1]:99"),
    ],
)
def test_ollama_host_takes_ollamas_short_forms(value, address, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", value)
    assert identity("ollama/m:7b") == f"ollama chat {address} m:7b"


def test_the_api_is_part_of_the_identity(key):
    apis = ("chat", "responses", "completions")
    assert len({identity("openai/m", api=api) for api in apis}) == 3
    assert [is_base_model(Endpoint(model="openai/m", api=a)) for a in apis] == [False, False, True]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
def test_a_missing_key_names_its_variable(provider):
    with pytest.raises(ModelRefusedSetup, match=f"export {provider.upper()}_API_KEY="):
        identity(f"{provider}/m")


def test_googles_key_wins_over_geminis(monkeypatch):
    endpoint = Endpoint(model="google/m")
    monkeypatch.setenv("GEMINI_API_KEY", "second\n")
    assert key_for(endpoint, required=True).value == "second"
    monkeypatch.setenv("GOOGLE_API_KEY", "first")
    assert key_for(endpoint, required=True).value == "first"


def test_a_key_that_cannot_be_a_header_is_refused_unseen(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret\nsecret")
    with pytest.raises(ModelRefusedSetup, match="line break") as caught:
        identity("openai/m")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "url",
    [
        "https://me:secret@gateway.invalid/v1",
        "secret@gateway.invalid",
        "https://me:secret/x@gateway.invalid",
        "https://gateway.invalid/v1?key=secret",
        "https://gateway.invalid/secret-0123456789/v1",
    ],
)
def test_a_url_with_credentials_is_refused_unseen(url, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret-0123456789")
    with pytest.raises(InputError, match="--base-url") as by_flag:
        check_endpoint(Endpoint(model="openai/m", base_url=url))
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    with pytest.raises(InputError, match="OPENAI_BASE_URL") as by_variable:
        identity("openai/m")
    assert "secret" not in f"{by_flag.value}{by_variable.value}"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"model": "gpt-4o"}, "openai/NAME.*local/HUB_ID_OR_FOLDER.*reference, noop"),
        ({"model": "openai/"}, "Unknown model"),
        ({"model": "acme/m"}, "Unknown model"),
        ({"model": "http://gateway.invalid"}, "--base-url"),
        ({"model": "anthropic/m", "api": "completions"}, "Drop --api"),
        ({"model": "local/m", "base_url": "http://gateway.invalid"}, "Drop --base-url"),
        *(
            ({"base_url": url}, "not a web address")
            for url in ("", "a:80", "http://[", "http://a:b")
        ),
        ({"retries": -1}, "--retries"),
        ({"price": Price(input=float("nan"), output=1)}, "--price"),
    ],
)
def test_a_bad_endpoint_is_refused_with_the_fix(fields, message, key):
    with pytest.raises(InputError, match=message):
        open_model(Endpoint(**{"model": "openai/m", **fields}))


def test_another_package_can_add_a_provider(tmp_path, monkeypatch):
    (tmp_path / "acme_models.py").write_text("def open_acme(endpoint): return endpoint.model")
    (info := tmp_path / "acme-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: acme\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[codetrial.models]\nacme = acme_models:open_acme\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert open_model(Endpoint(model="acme/m")) == "acme/m"


def test_importing_the_registry_and_the_budget_loads_nothing_heavy():
    code = "import sys, codetrial.models.registry, codetrial.models.budget; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"httpx2", "genai_prices", "ctranslate2", "numpy"} & set(loaded)
