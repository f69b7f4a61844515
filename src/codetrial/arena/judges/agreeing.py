"""Judging a judge: getting its verdicts on the pairs that people voted on."""

from collections.abc import Sequence

from msgspec.structs import replace

from codetrial.arena.judges.dossier import Case, Entry
from codetrial.arena.judges.evidence import gather
from codetrial.arena.judges.judge import Judge, Verdict
from codetrial.arena.judges.scoring import Pair, score
from codetrial.arena.judges.sitting import Sitting
from codetrial.arena.previews.finding import find_program
from codetrial.arena.votes import UNREADABLE, Battle, Evidence, Side, Vote, Winner, swapped
from codetrial.core.errors import InputError
from codetrial.core.judgings import Agreement, Evidenced
from codetrial.core.records import content_hash
from codetrial.languages.replies import final_answer


def voted_on(battles: Sequence[Battle]) -> list[list[Battle]]:
    """The votes, grouped by the pair of answers that they are on."""
    groups: dict[tuple[str, ...], list[Battle]] = {}
    for battle in battles:
        if battle.winner and battle.count:
            groups.setdefault(pair_key(battle), []).append(battle)
    if not groups:
        raise InputError("none of these conversations has a vote. Check the file.")
    return list(groups.values())


def pair_key(battle: Battle) -> tuple[str, ...]:
    return _name(battle), battle.model_a, battle.model_b, _contents(battle)


def _contents(battle: Battle) -> str:
    sides = ([message.text for message in side.conversation] for side in (battle.a, battle.b))
    return content_hash((battle.prompt, *sides))


def _name(battle: Battle) -> str:
    """What a file of verdicts knows the pair by."""
    if battle.id or not battle.a.conversation:
        return battle.id or battle.prompt_id
    return _contents(battle)[:16]


def from_file(
    name: str, groups: Sequence[Sequence[Battle]], verdicts: Sequence[Battle]
) -> list[Agreement]:
    """Verdicts that were made elsewhere: one result for each judge that the file names."""
    judges: dict[str, list[Battle]] = {}
    for verdict in verdicts:
        judges.setdefault(verdict.voter or name, []).append(verdict)
    results = [_matched(judge, groups, own) for judge, own in judges.items()]
    if not any(result.verdicts for result in results):
        raise InputError(
            f"{name}: no verdict is on a pair that was voted on. Give a vote and its verdict the "
            "same two models, and the same `id` (or the same prompt)."
        )
    return results


def _matched(
    name: str, groups: Sequence[Sequence[Battle]], verdicts: Sequence[Battle]
) -> Agreement:
    """A verdict with its models the other way round is of the other order."""
    given: dict[tuple[str, str, str], list[Winner | None]] = {}
    for verdict in verdicts:
        key = _name(verdict), verdict.model_a, verdict.model_b
        given.setdefault(key, []).extend([verdict.winner] * min(verdict.count, 1000))
    pairs = []
    for votes in groups:
        pair, a, b = _name(votes[0]), votes[0].model_a, votes[0].model_b
        other_way = given.get((pair, b, a), ()) if a != b else ()
        pairs.append(
            Pair(
                votes=tuple(votes),
                as_given=tuple(given.get((pair, a, b), ()) if pair else ()),
                reversed=tuple(winner and swapped(winner) for winner in other_way if pair),
            )
        )
    return score(name, None, pairs)


def check_answers(groups: Sequence[Sequence[Battle]]) -> None:
    firsts = [votes[0] for votes in groups]
    if bare := sum(not (b.a.conversation and b.b.conversation and _request(b)) for b in firsts):
        raise InputError(
            f"{bare:,} of the pairs lack a prompt or an answer, so a judge has nothing to read. "
            "Give records with conversations, or pass --verdicts with verdicts made elsewhere."
        )


def count_no_code(groups: Sequence[Sequence[Battle]]) -> int:
    return sum(find_program(_work(s)) is None for votes in groups for s in (votes[0].a, votes[0].b))


def by_asking(
    name: str, groups: Sequence[Sequence[Battle]], judge: Judge, sitting: Sitting, *, ran: bool
) -> tuple[Agreement, list[dict[str, object]]]:
    """Also gives the verdicts, as rows that `from_file` can take."""
    battles = [votes[0] for votes in groups]
    sides = [side for battle in battles for side in (battle.a, battle.b)]
    entries = _with_evidence(sides, sitting) if ran else [Entry(answer=_work(s)) for s in sides]
    cases = {
        place: Case(request=_request(battle), topic=battle.topic, a=a, b=b, both_bad=True)
        for place, (battle, a, b) in enumerate(
            zip(battles, entries[::2], entries[1::2], strict=True)
        )
        if a and b
    }
    games = dict(zip(cases, judge.both_orders(list(cases.values())), strict=True))
    evidence: Evidenced = ("screenshots" if judge.images else "output") if ran else "code"
    pairs, rows = [], []
    for place, votes in enumerate(groups):
        first, second = games.get(place, (None, None))
        if not (first and second):  # One order alone would carry the judge's bias.
            pairs.append(Pair(votes=tuple(votes)))
            continue
        turned = second.winner and swapped(second.winner)
        pairs.append(Pair(votes=tuple(votes), as_given=(first.winner,), reversed=(turned,)))
        named: Vote = replace(votes[0], id=_name(votes[0]))
        other_way = replace(named, model_a=named.model_b, model_b=named.model_a)
        rows += [_row(named, first, name, evidence), _row(other_way, second, name, evidence)]
    return score(name, evidence, pairs), rows


def _row(vote: Vote, verdict: Verdict, judge: str, evidence: str) -> dict[str, object]:
    return {
        "id": vote.id,
        "prompt_id": vote.prompt_id,
        "model_a": vote.model_a,
        "model_b": vote.model_b,
        "winner": verdict.winner or UNREADABLE,
        "judge": f"{judge} ({evidence})",
        "judgment": verdict.judgment,
    }


def _request(battle: Battle) -> str:
    """All that the voter asked, of either side. A follow-up to one is marked as such."""
    a, b = ([m.text for m in s.conversation if m.role == "user"] for s in (battle.a, battle.b))
    if len(a) <= 1 and len(b) <= 1:
        return battle.prompt
    only_one = "(Said to one of the two only:) "
    return "\n\n".join(t if t in a and t in b else only_one + t for t in dict.fromkeys(a + b))


def _work(side: Side) -> str:
    """The last reply, and before it any back to the latest program, which the voter still had."""
    replies = [final_answer(m.text) for m in side.conversation if m.role == "assistant"]
    last = len(replies) - 1
    start = next((n for n in range(last, -1, -1) if find_program(replies[n])), last)
    return "\n\n".join(replies[start:])


def _with_evidence(sides: Sequence[Side], sitting: Sitting) -> Sequence[Entry | None]:
    """What the record has, or else what comes of running the answer now. None where we failed."""
    programs = {
        place: program
        for place, side in enumerate(sides)
        if side.evidence is None and (program := find_program(_work(side)))
    }
    seen = dict(zip(programs, gather(list(programs.values()), sitting), strict=True))
    nothing = Evidence(note="The answer holds no code to run.")
    found = (side.evidence or seen.get(place, nothing) for place, side in enumerate(sides))
    return [
        Entry(answer=_work(side), evidence=ran) if ran else None
        for side, ran in zip(sides, found, strict=True)
    ]
