# Leaves the rows that tie with a row out of its running sum.
from collections import defaultdict


def top_sellers(
    sales: list[tuple[str | None, str, int | None]],
) -> list[tuple[str | None, str, int, int | None]]:
    regions = defaultdict(list)
    for region, seller, units in set(sales):
        regions[region].append((seller, units))
    rows = []
    for region, entries in regions.items():
        known = [units for _, units in entries if units is not None]
        for seller, units in entries:
            # The default frame runs through the last row that ties with this one.
            frame = [other for other in known if units is None or other >= units]
            place = 1 + sum(other != units for other in frame)
            if place <= 3:
                rows.append(
                    (
                        region,
                        seller,
                        place,
                        sum(other for other in frame if other != units) + (units or 0)
                        if frame
                        else None,
                    )
                )
    return sorted(rows, key=lambda row: (row[0] is not None, row[0], row[2], row[1]))
