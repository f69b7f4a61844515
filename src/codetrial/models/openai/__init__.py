"""`openai/NAME`: OpenAI itself, or any server that speaks one of its APIs."""

from codetrial.core.chat import Endpoint, Model
from codetrial.models.addresses import address_of, chosen_url, host_of, key_for
from codetrial.models.connection import Connection
from codetrial.models.hosted import HostedModel
from codetrial.models.openai.chat import ChatCompletions
from codetrial.models.openai.completions import ask_completions
from codetrial.models.openai.responses import ask_responses
from codetrial.models.parameters import BASE_MODEL_TOKEN_LIMIT


def open_openai(endpoint: Endpoint) -> Model:
    host = host_of(address_of(endpoint))
    is_openai = host.endswith(("api.openai.com", ".openai.azure.com"))
    connection = Connection(endpoint, key_for(endpoint, required=is_openai))
    api = endpoint.api or ("chat" if chosen_url(endpoint) else "responses")
    if api == "responses":
        return HostedModel(endpoint, connection, api, ask_responses)
    if api == "completions":
        return HostedModel(endpoint, connection, api, ask_completions, BASE_MODEL_TOKEN_LIMIT)
    # OpenAI's reasoning models refuse the old name, and Ollama silently drops the new one.
    limit_name = "max_completion_tokens" if is_openai else "max_tokens"
    return HostedModel(endpoint, connection, api, ChatCompletions(limit_name))
