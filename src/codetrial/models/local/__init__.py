"""`local/HUB_ID_OR_FOLDER`: a small model that runs in this process, on the CPU."""

from importlib.util import find_spec

from codetrial.core.chat import Endpoint, Model
from codetrial.core.errors import InputError
from codetrial.core.extras import require_extra

_EXTRA = ("ctranslate2", "huggingface_hub", "jinja2", "safetensors", "tokenizers")


def lacking_packages() -> list[str]:
    return [package for package in _EXTRA if find_spec(package) is None]


def open_local(endpoint: Endpoint) -> Model:
    if endpoint.base_url is not None or endpoint.api == "responses":
        flag = "--api" if endpoint.base_url is None else "--base-url"
        raise InputError(
            f"{endpoint.model} runs in this process, not on a server. "
            f"Drop {flag}, or use openai/NAME for a server."
        )
    require_extra("local", endpoint.model, *_EXTRA)
    from codetrial.models.local.model import LocalModel

    return LocalModel(endpoint)
