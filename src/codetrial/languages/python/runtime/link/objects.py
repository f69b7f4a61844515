"""Which objects each side has lent the other."""

from __future__ import annotations

import itertools
import types
from typing import TYPE_CHECKING, Any

from . import errors, mirrors

if TYPE_CHECKING:
    from .link import Link

_COROUTINE_FLAG = 0x80
_INTROSPECTION = (types.FrameType, types.CodeType, types.TracebackType)


class ObjectTable:
    def __init__(self, link: Link, guarded: bool) -> None:
        self.link = link
        self.guarded = guarded
        """Set on the examiner's side, where the other one is not trusted."""
        self.test_source = ""
        self.has_mirrors = False
        self.messages: dict[int, str] = {}
        self._numbers = itertools.count()
        self._lent: dict[int, Any] = {}
        self._lent_numbers: dict[int, int] = {}
        # Knowing an object's class must not be enough to call the class: it could open any file.
        self._shown_classes: dict[int, type] = {}
        self._borrowed: dict[int, Any] = {}
        self._borrowed_numbers: dict[int, int] = {}
        self._kept: list[Any] = []
        self._mirrors: dict[int, type] = {}

    def is_theirs(self, value: Any) -> bool:
        return id(value) in self._borrowed_numbers

    def reference(self, value: Any) -> list[Any]:
        if self.is_theirs(value):
            return ["yours", self._borrowed_numbers[id(value)]]
        if self.guarded and type(value) in _INTROSPECTION:
            raise TypeError("frames and code objects stay in their own process")
        if issubclass(type(value), type):
            self._lent[self._number(value)] = value
            return ["class", self.class_reference(value)]
        number = self._number(value)
        self._lent[number] = value
        function = value.__func__ if type(value) is types.MethodType else value
        if type(function) is types.FunctionType and function.__code__.co_flags & _COROUTINE_FLAG:
            return ["async", number, self.class_reference(type(value))]
        return ["mine", number, self.class_reference(type(value))]

    def class_reference(self, cls: type) -> list[Any]:
        if self.is_theirs(cls):
            return [self._borrowed_numbers[id(cls)]]
        number = self._number(cls)
        self._shown_classes[number] = cls
        return [number, str(cls.__module__), cls.__qualname__]

    def describe(self, number: int) -> list[Any]:
        return mirrors.describe(self._shown_classes[number], self)

    def resolve(self, reference: list[Any], content: Any = None) -> Any:
        form = reference[0]
        if form == "yours":
            if reference[1] not in self._lent and reference[1] in self._shown_classes:
                return self._stand_in(self._shown_classes[reference[1]])
            return self._lent[reference[1]]
        if form == "class":
            return self.their_class(reference[1])
        number = reference[1]
        if number not in self._borrowed:
            cls = self.their_class(reference[2])
            made = mirrors.instance(self._bare() if cls is object else cls, content)
            if made is content:
                return made
            self._borrow(number, made)
            if form == "async" or reference[2][1:] == ["builtins", "coroutine"]:
                from .awaiting import as_native

                self._borrow(number, as_native(made, self.link, is_function=form == "async"))
        return self._borrowed[number]

    def their_class(self, reference: list[Any]) -> type:
        if len(reference) == 1:
            return self._stand_in(self._shown_classes[reference[0]])
        number, module, name = reference
        # Asked each time, since the tests may import the class's module late.
        if common := mirrors.common_class(module, name):
            return common
        if number not in self._mirrors:
            cls = self._well_known(module, name)
            if cls is None:
                self.has_mirrors = True
                cls = mirrors.make(module, name, self.link.request("describe", number), self)
            self._borrow(number, self._mirrors.setdefault(number, cls))
        return self._mirrors[number]

    def fill_error(self, error: BaseException, parts: list[Any]) -> None:
        self.messages[id(error)] = errors.fill(error, parts)

    def _well_known(self, module: str, name: str) -> type | None:
        """Every job begins with these, so they are not worth a round trip."""
        if module != "builtins" or name not in ("function", "module"):
            return None
        methods = ["__repr__", "__call__"] if name == "function" else ["__repr__"]
        return mirrors.make(module, name, [[], methods, None, [], ["__get__"], {}], self)

    def _bare(self) -> type:
        """For a plain `object()`, which has nothing but its identity."""
        return mirrors.make("builtins", "object", [[], [], None, [], [], {}], self)

    def _stand_in(self, cls: type) -> type:
        """One of our classes, named by them: harmless to hold if it can only make data."""
        record = hasattr(cls, "__dataclass_fields__") or hasattr(cls, "_fields")
        return cls if not self.guarded or record or issubclass(cls, BaseException) else object

    def _number(self, value: Any) -> int:
        return self._lent_numbers.setdefault(id(value), next(self._numbers))

    def _borrow(self, number: int, stand_in: Any) -> None:
        self._borrowed[number] = stand_in
        self._kept.append(stand_in)  # Or a later object could be given its id.
        self._borrowed_numbers[id(stand_in)] = number
