"""The course of a battle: prompt, replies, follow-ups, runs, vote."""

import logging
import random
import secrets
import threading
from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from codetrial.arena.live import pairing
from codetrial.arena.live.ledger import Ledger
from codetrial.arena.live.limits import Rate, Refusal
from codetrial.arena.live.masking import Mask
from codetrial.arena.live.matches import HANDS, Choice, Corner, Hand, Match, Turn, now, to_battle
from codetrial.arena.live.roster import Roster
from codetrial.arena.live.settings import ArenaSettings
from codetrial.arena.live.stage import Stage, evidence_of
from codetrial.arena.live.standings import Standings
from codetrial.arena.live.views import BattleView, view_of
from codetrial.arena.live.writing import Draft
from codetrial.arena.previews.events import Event
from codetrial.arena.previews.finding import revise
from codetrial.arena.previews.programs import Preview
from codetrial.arena.previews.settings import Settings
from codetrial.core.errors import CodetrialError
from codetrial.core.extras import install_command
from codetrial.store.store import Store

NEEDS_MODELS = (
    f"the arena's local models need the `local` extra. Run, {install_command('local')}, "
    "or name two other models with `serve --model`."
)
MOST_EVENTS = 5000
"""For each side of a battle. Later ones are dropped."""
_MOST_EDITS = 20
_KEPT_IN_MEMORY = 500
_log = logging.getLogger(__name__)


class Arena:
    """Safe from many threads. A battle belongs to the voter who began it."""

    def __init__(self, store: Store, settings: ArenaSettings, previews: Settings) -> None:
        self.settings = settings
        self.roster = Roster(settings)
        self.stage = Stage(settings, previews)
        self.ledger, self.standings = Ledger(store), Standings(store)
        self._mask = Mask(settings.models)
        self._own_rate = Rate(settings.prompts_per_minute, "prompts")
        self._all_rate = Rate(settings.all_prompts_per_minute, "prompts from all voters")
        self._lock = threading.RLock()
        self._matches: dict[str, Match] = {}
        self._unsaved: set[str] = set()
        self._drafts: dict[tuple[str, Hand], Draft] = {}
        self._closed = False

    def begin(self, voter: str, prompt: str, topic: str = "") -> BattleView:
        turns = (self._turn(prompt),)
        if self.roster.lacks_local_extra:
            raise Refusal(503, NEEDS_MODELS)
        self.stage.clear(voter, self.ledger.vote_on)
        board = self.standings.for_pairing()
        pair = pairing.draw(self.roster.weights(), board, random.SystemRandom())
        corners = {h: Corner(model=m, turns=turns) for h, m in zip(HANDS, pair, strict=True)}
        match = Match(
            id=secrets.token_hex(8), voter=voter, time=now(), topic=topic, corners=corners
        )
        with self._lock:
            return self._ask(match, HANDS)

    def follow_up(self, voter: str, battle: str, prompt: str, hands: Sequence[Hand]) -> BattleView:
        turn = self._turn(prompt)
        with self._lock:
            match = self._at_rest(voter, battle, hands)
            for hand in hands:
                corner = match.corners[hand]
                if not corner.is_answered:
                    raise Refusal(409, f"the {hand} model has not replied. Ask it again first.")
                if len(corner.turns) >= self.settings.turns:
                    raise Refusal(409, f"a battle has at most {self.settings.turns} turns. Vote.")
                match = match.with_corner(hand, replace(corner, turns=(*corner.turns, turn)))
            return self._ask(match, hands)

    def retry(self, voter: str, battle: str, hand: Hand) -> BattleView:
        """A new reply takes the last one's place."""
        with self._lock:
            match = self._at_rest(voter, battle, [hand])
            corner = match.corners[hand]
            corner = corner.with_turns(*corner.turns[:-1], Turn(prompt=corner.turns[-1].prompt))
            return self._ask(match.with_corner(hand, corner), [hand])

    def withdraw(self, voter: str, battle: str, hand: Hand) -> BattleView:
        """Takes back a follow-up that got no reply, so that the vote can go ahead."""
        with self._lock:
            match = self._at_rest(voter, battle, [hand])
            corner = match.corners[hand]
            if corner.is_answered or len(corner.turns) == 1:
                raise Refusal(409, "only a follow-up that got no reply can be taken back.")
            self._save(match.with_corner(hand, corner.with_turns(*corner.turns[:-1])))
            return self.view(voter, battle)

    def run(
        self,
        voter: str,
        battle: str,
        hand: Hand,
        *,
        code: str | None = None,
        environment: str | None = None,
        hostname: str | None = None,
    ) -> Preview:
        with self._lock:
            written = self._find(voter, battle).corners[hand].program
        if written is None:
            raise Refusal(409, f"the {hand} model has written no code.")
        program = revise(written, code=code, environment=environment)
        preview = self.stage.show(voter, (battle, hand), program, hostname)
        with self._lock:
            match = self._find(voter, battle)
            corner = match.corners[hand]
            if program.code != written.code:
                edit = {"type": "edit", "time": now(), "code": program.code}
                if sum(event["type"] == "edit" for event in corner.events) < _MOST_EDITS:
                    corner = replace(corner, events=(*corner.events, edit))
            # Failing in an environment that the voter chose is no evidence against it.
            elif corner.program == written and (program == written or not preview.problem):
                corner = replace(corner, evidence=evidence_of(preview))
            self._keep(match.with_corner(hand, corner))
        return preview

    def note(self, voter: str, battle: str, events: Mapping[Hand, Sequence[Event]]) -> None:
        """They are saved with the battle's next change, or its vote."""
        with self._lock:
            self._keep(_with_events(self._find(voter, battle), events))

    def vote(
        self,
        voter: str,
        battle: str,
        choice: Choice,
        aspects: dict[str, Choice],
        events: Mapping[Hand, Sequence[Event]],
    ) -> BattleView:
        """Committed when it returns. The same vote again is harmless, so a client may repeat it."""
        with self._lock:
            if self.view(voter, battle).vote is None:
                match = self._at_rest(voter, battle, HANDS)
                if not all(corner.is_answered for corner in match.corners.values()):
                    raise Refusal(409, "a model gave no reply, so there is nothing to compare.")
                self.ledger.cast(to_battle(_with_events(match, events), choice, aspects))
                self._unsaved.discard(battle)
            view = self.view(voter, battle)
        if view.vote != choice:
            raise Refusal(409, "this battle has its vote already, and a vote is final.")
        return view

    def view(self, voter: str, battle: str) -> BattleView:
        with self._lock:
            match = self._find(voter, battle)
            return view_of(match, self.drafts(battle).keys(), self.ledger.vote_on(battle))

    def drafts(self, battle: str) -> dict[Hand, Draft]:
        """The replies being written. It never waits."""
        return {hand: draft for hand in HANDS if (draft := self._drafts.get((battle, hand)))}

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for battle in list(self._unsaved):
                self._save(self._matches[battle])
        self.roster.stop()
        self.stage.close()

    def _turn(self, prompt: str) -> Turn:
        most = self.settings.prompt_characters
        if not prompt.strip():
            raise Refusal(400, "the prompt is empty. Say what you would like built.")
        if len(prompt) > most:
            raise Refusal(413, f"a prompt has at most {most:,} characters. Shorten it.")
        return Turn(prompt=prompt.strip())

    def _ask(self, match: Match, hands: Sequence[Hand]) -> BattleView:
        corners = {hand: match.corners[hand] for hand in hands}
        drafts = {h: Draft(c, self.roster.seat(c.model), self._mask) for h, c in corners.items()}
        worst_usd, budget = sum(each.worst_usd for each in drafts.values()), self.settings.budget
        if budget is not None and worst_usd and self.ledger.spent_usd() + worst_usd > budget:
            raise Refusal(402, "the arena's budget has no room for this. You can still vote.")
        if len(self._drafts) + len(drafts) > self.settings.replies_at_once:
            raise Refusal(429, "the models are busy with other voters. Try again shortly.", 10)
        self._own_rate.take(match.voter)
        self._all_rate.take()
        self._save(match, worst_usd)
        for hand, draft in drafts.items():
            self._drafts[match.id, hand] = draft
            work = (match.voter, match.id, hand, draft, list(drafts.values()))
            threading.Thread(target=self._write, args=work, daemon=True).start()
        return self.view(match.voter, match.id)

    def _write(self, voter: str, battle: str, hand: Hand, draft: Draft, both: list[Draft]) -> None:
        turn, cost_usd = draft.write(both)
        with self._lock:
            try:
                if not self._closed:
                    match = self._find(voter, battle)
                    corner = match.corners[hand]
                    corner = corner.with_turns(*corner.turns[:-1], turn)
                    self._save(match.with_corner(hand, corner), cost_usd - draft.worst_usd)
            except CodetrialError as error:
                _log.warning("codetrial: arena: %s", error)
            finally:
                del self._drafts[battle, hand]

    def _at_rest(self, voter: str, battle: str, hands: Sequence[Hand]) -> Match:
        match = self._find(voter, battle)
        if self.ledger.vote_on(battle):
            raise Refusal(409, "this battle is over. Start a new one.")
        if self.drafts(battle).keys() & set(hands):
            raise Refusal(409, "a model is still writing. Wait for it to finish.")
        return match

    def _find(self, voter: str, battle: str) -> Match:
        match = self._matches.get(battle) or self.ledger.load(battle)
        if match is None or match.voter != voter:
            raise Refusal(404, "you have no such battle. Start a new one.")
        self._remember(match)
        return match

    def _save(self, match: Match, usd: float = 0.0) -> None:
        self.ledger.save(match, usd)
        self._unsaved.discard(match.id)
        self._remember(match)

    def _keep(self, match: Match) -> None:
        """What a voter does once the names are known is no part of the record."""
        if not self.ledger.vote_on(match.id):
            self._unsaved.add(match.id)
            self._remember(match)

    def _remember(self, match: Match) -> None:
        self._matches.pop(match.id, None)
        self._matches[match.id] = match
        if len(self._matches) > _KEPT_IN_MEMORY:
            oldest = self._matches.pop(next(iter(self._matches)))
            if oldest.id in self._unsaved:
                self._unsaved.remove(oldest.id)
                self.ledger.save(oldest)


def _with_events(match: Match, events: Mapping[Hand, Sequence[Event]]) -> Match:
    for hand, new in events.items():
        corner = match.corners[hand]
        kept = (*corner.events, *map(msgspec.to_builtins, new))[:MOST_EVENTS]
        match = match.with_corner(hand, replace(corner, events=kept))
    return match
