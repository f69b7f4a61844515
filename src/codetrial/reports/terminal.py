"""Prints to a terminal. Text is never markup here, and control characters are escaped."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from codetrial.core.text import printable

_WIDTH_IN_A_FILE = 200


class Terminal:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        if not self._console.is_terminal:
            self._console.width = _WIDTH_IN_A_FILE

    def line(self, *parts: str | tuple[str, str]) -> None:
        """A part is text, or text with its style."""
        styled = ((part, "") if isinstance(part, str) else part for part in parts)
        text = Text.assemble(*((printable(words), style) for words, style in styled))
        self._console.print(text, soft_wrap=True)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(box=None, pad_edge=False, header_style="dim", show_header=any(header))
        for name in header:
            table.add_column(Text(printable(name)), overflow="fold")
        for row in rows:
            table.add_row(*(Text(printable(str(cell))) for cell in row))
        with self._console.capture() as captured:
            self._console.print(table)
        print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")

    def code(self, source: str, language: str = "python") -> None:
        if not self._console.is_terminal:
            print(printable(source.rstrip()))
            return
        from rich.syntax import Syntax

        shown = printable(source.rstrip())
        self._console.print(
            Syntax(shown, language, theme="ansi_dark", line_numbers=True, word_wrap=True)
        )
