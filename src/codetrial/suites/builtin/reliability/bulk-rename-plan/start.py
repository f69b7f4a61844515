def _is_blocked(source: str, pending: dict[str, str]) -> bool:
    return pending[source] in pending


def plan_renames(files: dict[str, str]) -> list[tuple[str, str]]:
    pending = {old: new for old, new in files.items() if old != new}
    steps: list[tuple[str, str]] = []
    while pending:
        source = next((path for path in pending if not _is_blocked(path, pending)), None)
        if source is None:
            source = next(iter(pending))
            spare = f"tmp{len(steps)}"
            pending[spare] = pending.pop(source)
            steps.append((source, spare))
        else:
            steps.append((source, pending.pop(source)))
    return steps
