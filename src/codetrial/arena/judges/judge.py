"""Asks a judge for its verdict on each case, in both orders."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from codetrial.arena.judges.dossier import ANSWER_CHARACTERS, Case, request_for
from codetrial.arena.judges.labels import LABELS, read_bare_label, read_label
from codetrial.arena.judges.sitting import Sitting
from codetrial.arena.votes import Winner
from codetrial.core.chat import Message, Reply, Request
from codetrial.core.errors import ModelError, ModelRefusedSetup
from codetrial.core.judgings import PositionBias
from codetrial.core.records import Record
from codetrial.models.faults import CannotSee, PromptTooLong

_ONCE_MORE = "Give your verdict now, as one line with exactly one of the labels, and nothing else."
_ROOMS = (ANSWER_CHARACTERS, ANSWER_CHARACTERS // 4, ANSWER_CHARACTERS // 16)


class Verdict(Record):
    label: str | None
    """None where the judge gave none that can be read."""
    judgment: str = ""
    partial: bool = False
    """Some of an answer, or the pictures, had to be left out."""

    @property
    def winner(self) -> Winner | None:
        return LABELS[self.label][0] if self.label else None


class Judge:
    """Where the model refuses images or a temperature, it goes on without, and says so."""

    def __init__(self, sitting: Sitting, name: str, *, images: bool) -> None:
        self.images = images
        self.notes: list[str] = []
        self._sitting = sitting
        self._name = name
        self._settings = sitting.settings(name)

    def both_orders(self, cases: Sequence[Case]) -> list[tuple[Verdict | None, Verdict | None]]:
        """The second is of the case with its sides swapped."""
        games = [game for case in cases for game in (case, case.swapped())]
        while True:
            try:
                verdicts = self._sitting.each("judging", self._verdict, games)
                break
            except ModelRefusedSetup as refusal:
                self._do_without(refusal)
                self._sitting.reopen()
        if partial := sum(verdict.partial for verdict in verdicts if verdict):
            self._note(f"Verdicts given on a shortened answer, or without pictures: {partial}.")
        return list(zip(verdicts[::2], verdicts[1::2], strict=True))

    def _do_without(self, refusal: ModelRefusedSetup) -> None:
        if isinstance(refusal, CannotSee) and self.images:
            self.images = False
            self._note(f"{refusal} It judged with no screenshots.")
        elif "--temperature" in str(refusal) and self._settings.temperature is not None:
            self._settings = replace(self._settings, temperature=None)
            self._note("The judge refuses a temperature of 0, so it ran at its own.")
        else:
            raise refusal

    def _note(self, text: str) -> None:
        self.notes.append(text)
        self._sitting.observer.warn(text)

    def _verdict(self, case: Case) -> Verdict:
        """An answer must not escape its verdict by its length, or by a picture that is refused."""
        rooms, images = list(_ROOMS), self.images
        while True:
            try:
                return self._within(case, rooms[0], images=images)
            except ModelError as error:
                if isinstance(error, PromptTooLong) and rooms[1:]:
                    del rooms[0]
                elif images and re.search(r"HTTP 4\d\d: .*image", str(error), re.IGNORECASE):
                    images = False
                else:
                    raise

    def _within(self, case: Case, room: int, *, images: bool) -> Verdict:
        request = request_for(case, self._settings, images=images, room=room)
        reply = self._sitting.ask(self._name, request)
        label = read_label(_finished(reply), wary=bool(request.messages[0].images))
        judgment = reply.text
        if label is None and reply.text.strip():
            reply = self._sitting.ask(self._name, _followed_up(request, reply))
            label = read_label(_finished(reply)) or read_bare_label(_finished(reply))
            judgment += f"\n\n{reply.text}"
        shortened = max(len(case.a.answer), len(case.b.answer)) > room
        partial = shortened or images != self.images
        return Verdict(label=label, judgment=judgment, partial=partial)


def _finished(reply: Reply) -> str:
    """A reply that was cut off had not come to its verdict, whatever labels it mentions."""
    return reply.text if reply.finish == "stop" else ""


def _followed_up(request: Request, reply: Reply) -> Request:
    turns = (Message(role="assistant", text=reply.text), Message(role="user", text=_ONCE_MORE))
    return replace(request, messages=request.messages + turns)


def position_bias(cases: Sequence[tuple[Winner | None, Winner | None]]) -> PositionBias:
    """From each case's winner by position: as given, and with its sides swapped."""
    sides = ("model_a", "model_b")
    decided = [winner for case in cases for winner in case if winner in sides]
    both = [(one, other) for one, other in cases if one and other]
    steady = sum({*case} == {*sides} or not {*case} & {*sides} for case in both)
    return PositionBias(
        first=decided.count("model_a") / len(decided) if decided else None,
        decided=len(decided),
        consistent=steady / len(both) if both else None,
        both_orders=len(both),
    )
