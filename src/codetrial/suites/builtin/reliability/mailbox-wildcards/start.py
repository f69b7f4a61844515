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
        mailboxes = list(self._bindings.get(topic.lower(), [])) or ["lost"]
        for mailbox in mailboxes:
            self._mail.setdefault(mailbox, []).append(message)
        return mailboxes

    def drain(self, mailbox: str) -> list[object]:
        return self._mail.pop(mailbox, [])
