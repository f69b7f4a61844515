# Tries only one other cut, at Greenwich, and so misses a widest gap that lies elsewhere.


def _wrap(longitude: float) -> float:
    return (longitude + 180) % 360 - 180


def fit_longitudes(longitudes: list[float]) -> tuple[float, float, float]:
    points = sorted({_wrap(longitude) for longitude in longitudes})
    if not points:
        raise ValueError("no markers")
    west, east = points[0], points[-1]
    shifted = sorted(point % 360 for point in points)
    if shifted[-1] - shifted[0] < east - west:
        west, east = shifted[0], shifted[-1]
    return _wrap(west), east - west, _wrap((west + east) / 2)
