import re

SEPARATOR = re.compile(r" *: *| +")


def _read(line):
    """Split as `read` does: the last variable keeps its separators, unless one field is left."""
    rest, fields = line.strip(" "), []
    for _ in range(2):
        field, rest = [*SEPARATOR.split(rest, maxsplit=1), ""][:2]
        fields.append(field)
    pieces = SEPARATOR.split(rest)
    return *fields, pieces[0] if pieces[1:] == [""] else rest


def _fields(value):
    pieces = value.split(",")
    return pieces if pieces[-1] else pieces[:-1]


def host_report(text):
    text = re.sub(r"\\(.)", lambda escape: escape[1].strip("\n"), text, flags=re.DOTALL)
    total, last, report = 0, "", ""
    for line in text.split("\n")[:-1]:
        host, slots, tags = _read(line)
        if not host or host.startswith("#"):
            continue
        if host.startswith("."):
            host = last.partition(".")[0] + host
        if not re.fullmatch("0[0-7]*|[1-9][0-9]*", slots):
            slots = str(len(slots))
        if int(slots) > 9:
            total += int(slots, 8 if slots.startswith("0") else 10)
        else:
            last = host
        arguments = _fields(tags)
        if len(arguments) > 3:
            del arguments[0]
        words = _fields(host.rsplit(".", 1)[0]) + arguments or [""]
        pairs = zip(words[::2], [*words[1::2], ""], strict=False)
        label = "".join(f"{name}={value};" for name, value in pairs)
        if label.endswith("=;") and ";" in label[:-2]:
            label = label[: label.rindex(";", 0, -2)]
        report += f"{label} {len(arguments)} [{','.join(arguments)}] {total}\n"
    return report
