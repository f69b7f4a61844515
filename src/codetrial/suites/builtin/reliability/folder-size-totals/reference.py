class Folders:
    def __init__(self) -> None:
        self._parents: dict[str, str] = {}
        self._totals = {"root": 0}

    def path(self, name: str) -> list[str]:
        names = [name]
        while names[-1] in self._parents:
            names.append(self._parents[names[-1]])
        return names[::-1]

    def _grow(self, name: str, amount: int) -> None:
        for folder in self.path(name):
            self._totals[folder] += amount

    def add(self, name: str, parent: str, size: int) -> None:
        self._parents[name] = parent
        self._totals[name] = size
        self._grow(parent, size)

    def move(self, name: str, parent: str) -> None:
        if name in self.path(parent):
            raise ValueError(f"cannot move {name} into itself")
        self._totals[self._parents[name]] -= self._totals[name]
        self._parents[name] = parent
        self._grow(parent, self._totals[name])

    def total(self, name: str) -> int:
        return self._totals[name]
