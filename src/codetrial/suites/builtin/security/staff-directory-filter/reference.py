import re


def literal(text):
    return re.sub(r"[\\*()\x00]", lambda found: f"\\{ord(found[0]):02x}", text.strip())


def person_filter(surname, department):
    unit = f"(ou={literal(department)})" if department.strip() else ""
    return f"(&(objectClass=person)(sn={literal(surname)}){unit})"
