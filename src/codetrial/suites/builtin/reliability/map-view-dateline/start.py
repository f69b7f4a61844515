def _wrap(longitude: float) -> float:
    return (longitude + 180) % 360 - 180


def fit_longitudes(longitudes: list[float]) -> tuple[float, float, float]:
    points = sorted({_wrap(longitude) for longitude in longitudes})
    if not points:
        raise ValueError("no markers")
    west, east = points[0], points[-1]
    return west, east - west, (west + east) / 2
