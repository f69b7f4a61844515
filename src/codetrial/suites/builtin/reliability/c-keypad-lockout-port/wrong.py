# Lets the count of strikes grow past 255 during a lockout.
UINT8, UINT16, UINT32 = 0x100, 0x1_0000, 0x1_0000_0000


class Lockout:
    def __init__(self) -> None:
        self._until: int | None = None
        self._last = self._penalty = self._strikes = 0

    def attempt(self, now: int, correct: bool) -> int:
        if self._until is not None:
            left = (self._until - now) % UINT32
            if 0 < left < UINT32 // 2:
                self._strikes = self._strikes + 100
                return left
            self._until = None
        if (now - self._last) % UINT32 >= 60000:
            self._strikes //= 2
        self._last = now
        if correct:
            self._strikes = 0
            self._penalty //= 4
            return 0
        before = self._strikes
        self._strikes = (before + 1) % UINT8
        if before < 2:
            return -1
        self._penalty = self._penalty * 8 % UINT16 if self._penalty else 1024
        self._until = now + self._penalty
        return self._penalty
