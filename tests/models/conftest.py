import pytest
from model_server import PROVIDER_VARIABLES, ModelServer

from codetrial.core.chat import Endpoint, Message, Request, Settings
from codetrial.models.registry import open_model

ROUTES = {
    "chat": ("openai", None),
    "responses": ("openai", "responses"),
    "completions": ("openai", "completions"),
    "anthropic": ("anthropic", None),
    "google": ("google", None),
    "ollama": ("ollama", None),
    "ollama-raw": ("ollama", "completions"),
}


@pytest.fixture(autouse=True)
def _no_provider_variables(monkeypatch):
    for variable in PROVIDER_VARIABLES:
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def key(monkeypatch):
    value = "sk-made-up-0123456789abcdef"
    for provider in ("OPENAI", "ANTHROPIC", "GOOGLE", "OLLAMA"):
        monkeypatch.setenv(f"{provider}_API_KEY", value)
    return value


@pytest.fixture(params=list(ROUTES))
def route(request):
    """Runs the test once for each API."""
    return request.param


@pytest.fixture
def endpoint_for(server, key):
    def make(route="chat", name="m", **fields):
        provider, api = ROUTES[route]
        return Endpoint(model=f"{provider}/{name}", base_url=server.url, api=api, **fields)

    return make


@pytest.fixture
def connect(endpoint_for):
    return lambda *args, **fields: open_model(endpoint_for(*args, **fields))


@pytest.fixture
def ask():
    def complete(model, text="Hi", *, stop=(), sample=0, **settings):
        messages = (Message(role="user", text=text),)
        return model.complete(
            Request(messages=messages, settings=Settings(**settings), stop=stop, sample=sample)
        )

    return complete
