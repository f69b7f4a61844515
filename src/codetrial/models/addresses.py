"""Where each provider is and which key it takes, from the flags and the usual variables."""

import os
import re
from urllib.parse import urlsplit

from codetrial.core.chat import Endpoint
from codetrial.core.errors import InputError, ModelRefusedSetup
from codetrial.core.records import Record


class Site(Record):
    default_url: str
    url_variable: str
    key_variables: tuple[str, ...]
    """The first one that is set wins."""


SITES = {
    "openai": Site(
        default_url="https://api.openai.com/v1",
        url_variable="OPENAI_BASE_URL",
        key_variables=("OPENAI_API_KEY",),
    ),
    "anthropic": Site(
        default_url="https://api.anthropic.com/v1",
        url_variable="ANTHROPIC_BASE_URL",
        key_variables=("ANTHROPIC_API_KEY",),
    ),
    "google": Site(
        default_url="https://generativelanguage.googleapis.com/v1beta",
        url_variable="GOOGLE_GEMINI_BASE_URL",
        key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ),
    "ollama": Site(
        default_url="http://localhost:11434",
        url_variable="OLLAMA_HOST",
        key_variables=("OLLAMA_API_KEY",),
    ),
}


class Key(Record):
    variable: str
    value: str = ""

    def __repr__(self) -> str:
        # Debuggers and test reports print local variables.
        return f"Key(variable={self.variable!r})"


def provider_of(endpoint: Endpoint) -> str:
    return endpoint.model.partition("/")[0]


def name_of(endpoint: Endpoint) -> str:
    return endpoint.model.partition("/")[2]


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_on_this_machine(url: str) -> bool:
    """A proxy from the environment cannot reach such a server."""
    return url.startswith("http:") and host_of(url) in ("localhost", "127.0.0.1", "::1")


def chosen_url(endpoint: Endpoint) -> str | None:
    """The address that the user gave, by flag or by variable."""
    if endpoint.base_url is not None:
        check_url(endpoint.base_url, "--base-url")
        return endpoint.base_url.strip()
    variable = SITES[provider_of(endpoint)].url_variable
    url = os.environ.get(variable, "").strip()
    if not url:
        return None
    if variable == "OLLAMA_HOST" and "://" not in url:
        url = _expand_ollama_host(url)
    check_url(url, variable)
    return url


def address_of(endpoint: Endpoint) -> str:
    """The URL that the API's paths are added to. Spellings of one address give one result."""
    provider = provider_of(endpoint)
    parts = urlsplit(chosen_url(endpoint) or SITES[provider].default_url)
    path = re.sub(r"/((chat/)?completions|responses|messages)$", "", parts.path.rstrip("/"))
    if provider == "openai":
        # Compatible servers put the version anywhere in a path, or nowhere.
        path = path or "/v1"
    elif provider == "anthropic":
        path = path.removesuffix("/v1") + "/v1"
    elif provider == "google" and not re.search(r"/v\d+(alpha|beta)?\d*$", path):
        path += "/v1beta"
    elif provider == "ollama":
        path = re.sub(r"/(v1|api)$", "", path)
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def check_url(url: str, source: str) -> None:
    """The messages never quote the URL, as it may hold a secret."""
    if any(mark in url for mark in "@?#") or _has_key(url):
        raise InputError(
            f"{source} holds a user name, password, key or query, and the address is stored with "
            "the run. Remove that part, and put the key in the provider's variable, "
            "such as OPENAI_API_KEY."
        )
    if not _is_web_address(url.strip()):
        raise InputError(
            f"{source} is not a web address. Write it in full, like http://localhost:8000/v1."
        )


def key_for(endpoint: Endpoint, *, required: bool) -> Key:
    variables = SITES[provider_of(endpoint)].key_variables
    for variable in variables:
        value = os.environ.get(variable, "").strip()
        if re.fullmatch(r"[!-~]+", value):
            return Key(variable=variable, value=value)
        if value:
            raise ModelRefusedSetup(
                f"{variable} holds a space, a line break or a non-ASCII character, "
                "which no key does. Set it again."
            )
    if required:
        raise ModelRefusedSetup(
            f"{endpoint.model} needs a key, and {' or '.join(variables)} is not set. "
            f"Run: export {variables[0]}=YOUR_KEY"
        )
    return Key(variable=variables[0])


def looks_secret(key: str) -> bool:
    """Local servers get words such as `ollama` for a key, which honest text may hold too."""
    return len(key) >= 16 or (len(key) >= 8 and not key.isalpha() and not key.isdigit())


def _has_key(url: str) -> bool:
    names = (name for site in SITES.values() for name in site.key_variables)
    keys = (os.environ.get(name, "").strip() for name in names)
    return any(looks_secret(key) and key in url.split("://")[-1].partition("/")[2] for key in keys)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        has_parts = parts.scheme in ("http", "https") and bool(host) and parts.port != 0
    except ValueError:
        return False
    return has_parts and url.isprintable() and " " not in url


def _expand_ollama_host(value: str) -> str:
    """Ollama's own forms: `host`, `host:port`, `:port`, and the address that it listens on."""
    authority, slash, path = value.partition("/")
    authority = re.sub(r"^(0\.0\.0\.0|\[::\]|)(?=:|$)", "127.0.0.1", authority)
    port = "" if re.search(r":\d+$", authority) else ":11434"
    return f"http://{authority}{port}{slash}{path}"
