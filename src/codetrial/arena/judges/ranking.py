"""Ranking with no people: generate, run, and judge each model against a baseline."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from codetrial.arena.judges.dossier import Case, Entry
from codetrial.arena.judges.evidence import gather
from codetrial.arena.judges.games import Game, Judgment, votes_of
from codetrial.arena.judges.judge import Judge, Verdict, position_bias
from codetrial.arena.judges.labels import BOTH_BAD
from codetrial.arena.judges.prompts import Prompt
from codetrial.arena.judges.sitting import Sitting
from codetrial.arena.previews.finding import find_program
from codetrial.arena.previews.programs import Program, system_prompt
from codetrial.arena.ratings import leaderboard
from codetrial.arena.style import measure
from codetrial.arena.votes import Evidence
from codetrial.core.chat import Message, Request
from codetrial.core.judgings import Contestant, Ranking
from codetrial.core.records import Record
from codetrial.languages.replies import final_answer

TRIES_FOR_CODE = 3

_Key: TypeAlias = tuple[str, str]
"""A model, and a prompt's uid."""
_Games: TypeAlias = tuple[Verdict | None, Verdict | None]


class Contest(Record):
    judge: str
    baseline: str
    models: tuple[str, ...]
    """Without the baseline."""
    prompts: tuple[Prompt, ...]
    given: dict[str, dict[str, str]] = {}
    """The answers of models that are not to be asked."""
    execute: bool = True


class _Answer(Record):
    text: str
    program: Program | None
    truncated: bool = False
    evidence: Evidence | None = None


def rank(
    contest: Contest, sitting: Sitting, judge: Judge, *, style: bool, by: Sequence[str]
) -> tuple[Ranking, list[Judgment]]:
    answers = _generate(contest, sitting)
    if contest.execute:
        answers = _execute(answers, sitting)
    base = contest.baseline
    ready = [
        (model, prompt)
        for prompt in contest.prompts
        for model in contest.models
        if (model, prompt.uid) in answers and (base, prompt.uid) in answers
    ]
    sides = {(m, p.uid): (p, answers[base, p.uid], answers[m, p.uid]) for m, p in ready}
    cases = {key: _case(p, a, b) for key, (p, a, b) in sides.items() if a.program and b.program}
    judged = dict(zip(cases, judge.both_orders(list(cases.values())), strict=True))
    reached = _reached(contest, judged)
    judgments = [
        _judgment(contest, key[0], prompt, a, b, judged.get(key) or _forfeit(a, b))
        for key, (prompt, a, b) in sides.items()
        if key in judged or prompt.uid in reached
    ]
    votes = [vote for judgment in judgments for vote in votes_of(judgment)]
    ranking = Ranking(
        judge=contest.judge,
        evidence=("screenshots" if judge.images else "output") if contest.execute else "code",
        prompts=len(contest.prompts),
        models=tuple(
            _contestant(model, contest, answers, judged, judgments)
            for model in (base, *contest.models)
        ),
        position=position_bias([(a.winner, b.winner) for a, b in judged.values() if a and b]),
        leaderboard=leaderboard(votes, style=style, by=by, baseline=base),
    )
    return ranking, judgments


def _generate(contest: Contest, sitting: Sitting) -> dict[_Key, _Answer]:
    def answer(job: tuple[str, Prompt]) -> _Answer | None:
        model, prompt = job
        if model in contest.given:
            text = contest.given[model].get(prompt.uid)
            return None if text is None else _read(text)
        settings = replace(sitting.settings(model), system=system_prompt())
        messages = (Message(role="user", text=prompt.instruction),)
        for sample in range(TRIES_FOR_CODE):
            reply = sitting.ask(model, Request(messages=messages, settings=settings, sample=sample))
            if (found := _read(reply.text)).program:
                break
        return replace(found, truncated=reply.finish == "length")

    jobs = [(m, p) for p in contest.prompts for m in (contest.baseline, *contest.models)]
    found = zip(jobs, sitting.each("answering", answer, jobs), strict=True)
    return {(model, prompt.uid): each for (model, prompt), each in found if each}


def _read(reply: str) -> _Answer:
    return _Answer(text=final_answer(reply), program=find_program(reply))


def _execute(answers: Mapping[_Key, _Answer], sitting: Sitting) -> dict[_Key, _Answer]:
    """Without those that we failed to run: judging one side blind would favour the other."""
    programs = {key: answer.program for key, answer in answers.items() if answer.program}
    seen = dict(zip(programs, gather(list(programs.values()), sitting), strict=True))
    return {
        key: replace(answer, evidence=seen.get(key))
        for key, answer in answers.items()
        if key not in seen or seen[key] is not None
    }


def _case(prompt: Prompt, a: _Answer, b: _Answer) -> Case:
    return Case(
        request=prompt.instruction,
        topic=prompt.topic,
        a=Entry(answer=a.text, evidence=a.evidence),
        b=Entry(answer=b.text, evidence=b.evidence),
    )


def _reached(contest: Contest, judged: Mapping[_Key, _Games]) -> set[str]:
    """The prompts that the judge got to. Forfeits need no judge, so if those on the rest counted,
    a job that was cut short would be rated on little else."""
    uids = [prompt.uid for prompt in contest.prompts]
    if all(map(all, judged.values())):
        return set(uids)
    played = {uid for (_, uid), games in judged.items() if any(games)}
    while uids and uids[-1] not in played:
        uids.pop()
    return set(uids)


def _forfeit(baseline: _Answer, other: _Answer) -> _Games:
    """A reply with no code loses as heavily as any can, so that giving none never pays."""
    labels = (BOTH_BAD, BOTH_BAD)
    if baseline.program or other.program:
        labels = ("A>>B", "B>>A") if baseline.program else ("B>>A", "A>>B")
    first, second = (Verdict(label=each, judgment="Forfeit: no code.") for each in labels)
    return first, second


def _judgment(
    contest: Contest, model: str, prompt: Prompt, baseline: _Answer, own: _Answer, games: _Games
) -> Judgment:
    # A table by each model's own choice would compare the models on different prompts.
    usual = baseline.program
    return Judgment(
        uid=prompt.uid,
        model=model,
        baseline=contest.baseline,
        games=tuple(Game(score=g.label, judgment=g.judgment) if g else None for g in games),
        judge=contest.judge,
        category=prompt.topic,
        environment=prompt.environment or (usual.environment if usual else None),
        language=usual.language if usual else None,
        style=measure(own.text),
        baseline_style=measure(baseline.text),
    )


def _contestant(
    model: str,
    contest: Contest,
    answers: Mapping[_Key, _Answer],
    judged: Mapping[_Key, _Games],
    judgments: Sequence[Judgment],
) -> Contestant:
    own = [answer for (name, _), answer in answers.items() if name == model]
    opponents = contest.models if model == contest.baseline else (model,)
    games = [game for each in judgments if each.model in opponents for game in each.games if game]
    verdicts = [v for (name, _), pair in judged.items() if name in opponents for v in pair if v]
    return Contestant(
        model=model,
        answers=len(own),
        no_code=sum(answer.program is None for answer in own),
        truncated=sum(answer.truncated for answer in own),
        failed=sum(bool(answer.evidence and answer.evidence.failed) for answer in own),
        verdicts=len(verdicts),
        unreadable=sum(verdict.label is None for verdict in verdicts),
        unjudged=2 * len(contest.prompts) * len(opponents) - len(games),
    )
