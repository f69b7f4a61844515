def _matches(pattern: list[str], words: list[str]) -> bool:
    if not pattern:
        return not words
    head, *rest = pattern
    if head == "**":
        return any(_matches(rest, words[skip:]) for skip in range(len(words))) or _matches(rest, [])
    return bool(words) and head in ("*", words[0]) and _matches(rest, words[1:])


class Broker:
    def __init__(self) -> None:
        self._bindings: dict[str, list[str]] = {}
        self._mail: dict[str, list[object]] = {}

    def bind(self, pattern: str, mailbox: str) -> None:
        bound = self._bindings.setdefault(pattern.lower(), [])
        if mailbox not in bound:
            bound.insert(0, mailbox)

    def unbind(self, pattern: str, mailbox: str) -> None:
        bound = self._bindings.get(pattern.lower(), [])
        if mailbox in bound:
            bound.remove(mailbox)

    def publish(self, topic: str, message: object) -> list[str]:
        exact: list[str] = []
        others: set[str] = set()
        for pattern, bound in self._bindings.items():
            words = pattern.split(".")
            if not _matches(words, topic.lower().split(".")):
                continue
            if "*" in words or "**" in words:
                others.update(bound)
            else:
                exact = bound
        mailboxes = exact + sorted(others.difference(exact)) or ["lost"]
        for mailbox in mailboxes:
            self._mail.setdefault(mailbox, []).append(message)
        return mailboxes

    def drain(self, mailbox: str) -> list[object]:
        return self._mail.pop(mailbox, [])
