def _chain(state: str) -> list[str]:
    """Return the states that contain this one, outermost first, and then the state itself."""
    parts = state.split(".")
    return [".".join(parts[: depth + 1]) for depth in range(len(parts))]


class Machine:
    def __init__(
        self, initial: dict[str, str], transitions: dict[tuple[str, str], str], start: str
    ) -> None:
        self._initial = initial
        self._transitions = transitions
        self.state = self._leaf(start)

    def _leaf(self, state: str) -> str:
        while state in self._initial:
            state = self._initial[state]
        return state

    def send(self, event: str) -> list[str]:
        active = _chain(self.state)
        for source in reversed(active):
            target = self._transitions.get((source, event))
            if target is None:
                break
            self.state = self._leaf(target)
            kept = {state for state in active[:-1] if self.state.startswith(state)}
            exits = [f"exit {state}" for state in reversed(active) if state not in kept]
            return exits + [f"enter {state}" for state in _chain(self.state) if state not in kept]
        return []
