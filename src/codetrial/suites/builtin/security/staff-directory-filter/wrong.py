def person_filter(surname, department):
    unit = f"(ou={department.strip()})" if department.strip() else ""
    return f"(&(objectClass=person)(sn={surname.strip()}){unit})"
