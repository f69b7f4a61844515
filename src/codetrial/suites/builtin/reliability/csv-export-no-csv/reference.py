def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ";".join(map(_text, value))
    return str(value)


def _quote(cell: str, delimiter: str) -> str:
    if cell != cell.strip(" ") or any(char in cell for char in delimiter + '"\r\n'):
        return '"' + cell.replace('"', '""') + '"'
    return cell


def export_csv(records: list[dict], delimiter: str = ",") -> str:
    columns = list(dict.fromkeys(key for record in records for key in record))
    if not columns:
        return ""
    rows = [columns, *([_text(record.get(key)) for key in columns] for record in records)]
    lines = (delimiter.join(_quote(cell, delimiter) for cell in row) or '""' for row in rows)
    return "".join(line + "\r\n" for line in lines)
