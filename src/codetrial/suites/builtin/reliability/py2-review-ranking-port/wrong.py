# Uses Python 3's round, which sends halves to the even neighbour.

Shelf = int | str | None


def _py2_order(value: Shelf) -> tuple[bool, bool, Shelf]:
    """Sort None before numbers, and numbers before strings."""
    return value is not None, isinstance(value, str), value


def rank_products(
    products: list[tuple[str, Shelf, list[int | None]]], floor: int | None = None
) -> list[str]:
    rows = []
    for name, shelf, votes in products:
        cast = [vote for vote in votes if vote]
        if not cast:
            continue
        mean = sum(cast) // len(cast)
        stars = round(mean / 2)
        if min(map(_py2_order, votes)) >= _py2_order(floor):
            rows.append((name, shelf, stars))
    rows.sort(key=lambda row: (-row[2], _py2_order(row[1])))
    return [f"{name}:{stars}" for name, _, stars in rows]
