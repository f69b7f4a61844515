from itertools import pairwise


def _wrap(longitude: float) -> float:
    return (longitude + 180) % 360 - 180


def fit_longitudes(longitudes: list[float]) -> tuple[float, float, float]:
    points = sorted({_wrap(longitude) for longitude in longitudes})
    if not points:
        raise ValueError("no markers")
    width, west = min(((east - west) % 360, west) for east, west in pairwise([points[-1], *points]))
    return west, width, _wrap(west + width / 2)
