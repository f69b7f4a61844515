"""One call, with its callee and arguments evaluated."""

import ast
from dataclasses import dataclass

from codetrial.graders.analysis.taint.values import CLEAN, Value


@dataclass(slots=True)
class Call:
    node: ast.Call
    name: str
    """As full as is known: `os.system`, `requests.Session().get`, or `.get`."""
    method: str
    receiver: Value
    positional: list[Value]
    named: dict[str, Value]

    def get(self, position: int | None, *keywords: str) -> Value | None:
        if position is not None and position < len(self.positional):
            return self.positional[position]
        return next((self.named[key] for key in keywords if key in self.named), None)

    @property
    def first(self) -> Value:
        return self.positional[0] if self.positional else next(iter(self.named.values()), CLEAN)

    @property
    def arguments(self) -> list[Value]:
        return [*self.positional, *self.named.values()]

    @property
    def data(self) -> list[Value]:
        """The arguments, after the receiver unless that is only a module."""
        is_module = all(taint.label == (self.receiver.name,) for taint in self.receiver.taints)
        return self.arguments if is_module else [self.receiver, *self.arguments]

    @property
    def written_receiver(self) -> str:
        """The last word before the method. For an unknown object, it is the best hint of type."""
        node = self.node.func.value if isinstance(self.node.func, ast.Attribute) else None
        node = node.func if isinstance(node, ast.Call) else node
        if isinstance(node, ast.Attribute):
            return node.attr.lower()
        return node.id.lower() if isinstance(node, ast.Name) else ""
