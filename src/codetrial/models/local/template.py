"""Renders a checkpoint's chat template. It came with a download, so it runs in Jinja's sandbox."""

from pathlib import Path
from typing import NoReturn

import jinja2
import msgspec
from jinja2.sandbox import ImmutableSandboxedEnvironment

from codetrial.core.chat import Request
from codetrial.core.errors import ModelRefusedSetup
from codetrial.models.local.checkpoint import read_json
from codetrial.models.parameters import chat_of


class _Token(msgspec.Struct):
    content: str


class _Named(msgspec.Struct):
    name: str
    template: str


class _TokenizerConfig(msgspec.Struct):
    chat_template: str | list[_Named] | None = None
    bos_token: str | _Token | None = None
    eos_token: str | _Token | None = None


class ChatTemplate:
    def __init__(self, source: Path, model: str) -> None:
        path = source / "tokenizer_config.json"
        config = read_json(path, _TokenizerConfig) if path.is_file() else _TokenizerConfig()
        self.eos_token = _text_of(config.eos_token)
        self._bos_token = _text_of(config.bos_token)
        self._model = model
        text = _template_text(source, config)
        if not text:
            raise ModelRefusedSetup(
                f"{model} has no chat template, so it is a base model. Pass --api completions."
            )
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        try:
            self._template = environment.from_string(text)
        except jinja2.TemplateError as error:
            raise self._failure(error, "Use another checkpoint") from None

    def render(self, request: Request) -> str:
        # `strftime_now` is left undefined: today's date in a prompt would change the replies daily.
        try:
            return self._template.render(
                messages=chat_of(request),
                add_generation_prompt=True,
                bos_token=self._bos_token,
                eos_token=self.eos_token,
                raise_exception=_raise_exception,
            )
        except Exception as error:  # A template is a program, and can fail in any way.
            fix = "Drop --system" if request.settings.system else "Use another checkpoint"
            raise self._failure(error, fix) from None

    def _failure(self, error: Exception, fix: str) -> ModelRefusedSetup:
        return ModelRefusedSetup(f"{self._model}: its chat template failed ({error}). {fix}.")


def _template_text(source: Path, config: _TokenizerConfig) -> str | None:
    if (file := source / "chat_template.jinja").is_file():
        return file.read_text("utf-8", "replace")
    if isinstance(config.chat_template, list):
        return next((one.template for one in config.chat_template if one.name == "default"), None)
    return config.chat_template


def _text_of(token: str | _Token | None) -> str:
    return token.content if isinstance(token, _Token) else token or ""


def _raise_exception(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)
