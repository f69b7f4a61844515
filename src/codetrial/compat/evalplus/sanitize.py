"""Stands in for `evalplus.sanitize`."""

from codetrial.core.tasks import Brief
from codetrial.languages.python.extraction import extract


def sanitize(code: str, entrypoint: str | None = None) -> str:
    """The code in a reply, by codetrial's own extraction. Empty where there is none."""
    return extract(code, Brief(prompt="", entry_points=(entrypoint,) if entrypoint else ())) or ""


if __name__ == "__main__":
    import sys

    print("There is no step to sanitize. Add --extract to `codetrial evalplus`.", file=sys.stderr)
    sys.exit(2)
