from os.path import commonprefix


class Masker:
    def __init__(self, secrets, mask="***"):
        self._secrets = [secret for secret in secrets if secret]
        self._mask = mask
        self._reach = max(map(len, self._secrets), default=0)
        # The end of the log that a secret could still cover, and the state just before it.
        self._tail, self._covered, self._in_run = "", [], False
        self._settled = ""
        self._given = 0

    def _render(self, text, covered):
        parts, in_run = [], self._in_run
        for char, hidden in zip(text, covered, strict=True):
            parts.append(char if not hidden else "" if in_run else self._mask)
            in_run = hidden
        return "".join(parts)

    def feed(self, chunk):
        text, covered = self._tail + chunk, self._covered + [False] * len(chunk)
        for secret in self._secrets:
            start = text.find(secret)
            while start >= 0:
                covered[start : start + len(secret)] = [True] * len(secret)
                start = text.find(secret, start + 1)
        cut = max(0, len(text) - self._reach)
        self._settled += self._render(text[:cut], covered[:cut])
        if cut:
            self._in_run = covered[cut - 1]
        self._tail, self._covered = text[cut:], covered[cut:]
        sure = self._settled + commonprefix(self._endings())  # noqa: RUF071
        fresh = sure[self._given :]
        self._given = len(sure) - len(self._settled)
        self._settled = ""
        return fresh

    def _endings(self):
        """Whatever follows can only cover the tail from some point to its end."""
        tail, covered = self._tail, self._covered
        endings = [self._render(tail, covered)]
        for start in range(len(tail)):
            if any(secret.startswith(tail[start:]) for secret in self._secrets):
                endings.append(self._render(tail, covered[:start] + [True] * (len(tail) - start)))
        return endings

    def close(self):
        return self._render(self._tail, self._covered)[self._given :]
