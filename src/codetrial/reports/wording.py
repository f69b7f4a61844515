"""Figures and conditions, in words."""

from collections.abc import Mapping, Sequence

from codetrial.core.results import Estimate, Result


def percent(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def number(estimate: Estimate) -> str:
    return f"{estimate.value:.3g} ({estimate.low:.3g} to {estimate.high:.3g})"


def difference(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    text = f"{100 * estimate.value:+.1f} ({100 * estimate.low:+.1f} to {100 * estimate.high:+.1f})"
    return f"{text}, no clear difference" if estimate.low <= 0 <= estimate.high else text


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.2f}" if amount >= 1 else f"${amount:.6f}".rstrip("0").ljust(5, "0")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'s' * (amount != 1)}"


def kinds(failures: Mapping[str, int]) -> str:
    return ", ".join(f"{amount} {kind}" for kind, amount in failures.items()) or "none"


def condition(result: Result) -> str:
    """Only what departs from the defaults, after the model."""
    parts = [result.model, *({result.strategy} - {"direct"}), *({result.turns} - {"multi-turn"})]
    for name, value in result.settings.items():
        text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        parts.append(f"{name}={text[:30]}")
    return ", ".join(parts)


def minute(time: str) -> str:
    return time[:16].replace("T", " ")


def shortened(text: str, width: int) -> str:
    """On one line."""
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[:width]}..."


def some_of(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return (", ".join(names[:most]) or "none") + f" and {more} more" * (more > 0)
