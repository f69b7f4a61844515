"""Strengths with their uncertainty, from games that come in clusters (the votes on one prompt)."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from codetrial.stats.bradley_terry import (
    Design,
    Floats,
    Indices,
    NoFit,
    fit,
    refit,
    sigmoid,
    sum_by,
)
from codetrial.stats.intervals import Z, student, wilson

ALONE = -1
"""The cluster of a game that shares nothing with any other."""

_NUMBERS_AT_ONCE = 250_000
_SEPARATED = 1e-9


@dataclass(frozen=True, kw_only=True)
class Games:
    """A row stands for `count` games, in each of which `first` scored `score`: 1, a half or 0."""

    first: Indices
    second: Indices
    score: Floats
    count: Floats
    cluster: Indices
    features: Floats

    def where(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(**{name: column[chosen] for name, column in vars(self).items()})

    def canonical(self) -> Self:
        """The same rows whatever the games' order and sides, with clusters numbered from 0."""
        flip = self.first > self.second
        sizes = np.bincount(self.cluster + 1, self.count)
        shared = (self.cluster != ALONE) & (sizes[self.cluster + 1] > 1)
        cluster = np.full(len(shared), ALONE)
        cluster[shared] = np.unique(self.cluster[shared], return_inverse=True)[1]
        table = np.column_stack(
            [
                np.minimum(self.first, self.second),
                np.maximum(self.first, self.second),
                np.where(flip, 1 - self.score, self.score),
                cluster,
                np.where(flip[:, None], -self.features, self.features),
            ]
        )
        rows, places = _distinct(table)
        return type(self)(
            first=rows[:, 0].astype(np.intp),
            second=rows[:, 1].astype(np.intp),
            score=rows[:, 2],
            count=sum_by(places, self.count[None], len(rows))[0],
            cluster=rows[:, 3].astype(np.intp),
            features=rows[:, 4:],
        )

    @property
    def units(self) -> int:
        """How many independent pieces of evidence there are."""
        alone = self.cluster == ALONE
        return int(self.count[alone].sum()) + len(np.unique(self.cluster[~alone]))


@dataclass(frozen=True, kw_only=True)
class Strengths:
    values: Floats
    """In log odds, with mean 0."""
    weights: Floats
    """Of the features."""
    draws: Floats
    """A row of plausible `values` for each resample."""

    def interval(self) -> tuple[Floats, Floats]:
        low, high = np.percentile(self.draws, [2.5, 97.5], axis=0)
        return np.minimum(low, self.values), np.maximum(high, self.values)

    def doubt(self) -> Floats:
        """For each pair, twice the chance that its order is wrong: 1 is a toss-up."""
        together = np.cov(self.draws, rowvar=False)
        each = np.diag(together)
        spread = np.sqrt(np.maximum(each[:, None] + each - 2 * together, 1e-24))
        gaps = np.abs(self.values[:, None] - self.values)
        return np.asarray(np.vectorize(math.erfc)(gaps / spread / math.sqrt(2)), dtype=np.float64)


def estimate(games: Games, players: int, *, resamples: int, seed: int = 0) -> Strengths:
    """The players must all reach each other. Raises NoFit where features leave no one answer."""
    games = games.canonical()
    rows, match_up = _distinct(np.column_stack([games.first, games.second, games.features]))
    first, second = rows[:, :2].T.astype(np.intp)
    design = Design(players=players, first=first, second=second, features=rows[:, 2:])

    def totals(counts: Floats) -> tuple[Floats, Floats]:
        won = sum_by(match_up, counts * games.score, len(rows))
        return won, sum_by(match_up, counts, len(rows))

    won, played = totals(games.count[None])
    best = fit(design, won, played)
    chances = sigmoid(design.logits(best))
    information = design.information(played * chances * (1 - chances))[0]
    if design.features.size and np.linalg.cond(information) * _SEPARATED > 1:
        raise NoFit

    inverse = np.linalg.inv(information).astype(np.float64)
    random = np.random.default_rng(seed)
    at_once = max(1, _NUMBERS_AT_ONCE // (len(match_up) + design.size**2))
    batches = (min(at_once, resamples - done) for done in range(0, resamples, at_once))
    refits = [refit(design, *totals(_resampled(games, n, random)), best, inverse) for n in batches]
    errors = (np.concatenate(refits) - best)[:, :players]
    # Games that agree by chance, such as a player's only tie, resample to no spread at all.
    # So each player also moves as far as its games in one unseen cluster would move it.
    surprises = random.normal(
        0, np.sqrt(_games_in_a_unit(games, players)) / 2, (resamples, players)
    )
    errors += (surprises - surprises.mean(axis=1, keepdims=True)) @ inverse[:players, :players]
    values = best[0, :players]
    draws = values + errors * _stretch(games.units)
    return Strengths(values=values, weights=best[0, players:], draws=draws)


def _distinct(table: Floats) -> tuple[Floats, Indices]:
    """The sorted distinct rows and each row's place among them, as np.unique but far quicker."""
    order = np.lexsort(table.T[::-1])
    ordered = table[order]
    is_new = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
    places = np.empty(len(table), dtype=np.intp)
    places[order] = np.cumsum(is_new) - 1
    return ordered[is_new], places


def _resampled(games: Games, size: int, random: np.random.Generator) -> Floats:
    """Rubin's bootstrap: each cluster gets a random weight, in place of a random whole number of
    copies. No game drops out, so no resample leaves a player unbeaten."""
    alone = games.cluster == ALONE
    counts = np.empty((size, len(alone)))
    counts[:, alone] = random.standard_gamma(games.count[alone], (size, int(alone.sum())))
    weights = random.standard_exponential((size, int(games.cluster.max()) + 1))
    counts[:, ~alone] = weights[:, games.cluster[~alone]] * games.count[~alone]
    return counts


def _games_in_a_unit(games: Games, players: int) -> Floats:
    """For each player, the mean over the units that it played in."""
    who = np.concatenate([games.first, games.second])
    count, cluster = np.tile(games.count, 2), np.tile(games.cluster, 2)
    alone = cluster == ALONE
    met = np.unique(cluster[~alone] * players + who[~alone]) % players
    units = np.bincount(who[alone], count[alone], players) + np.bincount(met, minlength=players)
    return np.asarray(np.bincount(who, count, players) / units, dtype=np.float64)


def _stretch(units: int) -> float:
    """Resampling few units understates the spread, and knows it only as well as Student's t."""
    freedom = max(units - 1, 1)
    return math.sqrt((freedom + 2) / freedom) * student(freedom) / Z


def share(games: Games) -> tuple[float, float, float]:
    """The mean score of `first`, and Wilson's interval on as many lone games as would vary alike.

    As in `intervals.rate`, the spread is drawn toward the worst case by three imagined units.
    """
    total = games.count.sum()
    mean = float(games.count @ games.score / total)
    alone, gaps = games.cluster == ALONE, games.score - mean
    clusters = np.bincount(games.cluster[~alone], (games.count * gaps)[~alone])
    squares = (games.count[alone] @ gaps[alone] ** 2 + clusters @ clusters) / total**2
    units, worst = games.units, mean * (1 - mean)
    size = units * worst * (units + 3) / (squares * units**2 + 3 * worst) if worst else units
    low, high = wilson(mean, size)
    return mean, float(np.clip(low, 0, mean)), float(np.clip(high, mean, 1))
