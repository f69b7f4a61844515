def _valid(code: str) -> bool:
    if not (code.isascii() and code.isdigit() and len(code) in (8, 11, 12, 13, 14)):
        return False
    total = sum(map(int, code[::-2])) + 3 * sum(map(int, code[-2::-2]))
    return total > 0 and total % 10 == 0


def unique_barcodes(cells: list[str]) -> tuple[list[str], list[int]]:
    codes, invalid = [], []
    for index, cell in enumerate(cells):
        code = cell.strip().replace(" ", "").replace("-", "")
        if _valid(code):
            codes.append(code.zfill(14))
        elif code:
            invalid.append(index)
    return list(dict.fromkeys(codes)), invalid
