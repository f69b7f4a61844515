import threading
from queue import SimpleQueue

Outcome = tuple[str, object]


def _affects(writer: dict, other: dict) -> bool:
    return not set(writer["writes"]).isdisjoint(other["reads"] + other["writes"])


def run_migrations(jobs: list[dict], workers: int) -> list[Outcome]:
    finished: SimpleQueue[tuple[int, Outcome]] = SimpleQueue()
    outcomes: dict[int, Outcome] = {}
    running: set[int] = set()
    pending = {
        index: {
            earlier
            for earlier, other in enumerate(jobs[:index])
            if _affects(other, job) or _affects(job, other)
        }
        for index, job in enumerate(jobs)
    }

    def run(index: int) -> None:
        try:
            finished.put((index, ("ok", jobs[index]["run"]())))
        except Exception as error:
            finished.put((index, ("failed", error)))

    while pending or running:
        for index, blockers in list(pending.items()):
            if len(running) == workers or blockers - outcomes.keys():
                continue
            del pending[index]
            if any(outcomes[i][0] != "ok" and _affects(jobs[i], jobs[index]) for i in blockers):
                outcomes[index] = ("skipped", None)
            else:
                running.add(index)
                threading.Thread(target=run, args=(index,)).start()
        if running:
            index, outcome = finished.get()
            outcomes[index] = outcome
            running.remove(index)
    return [outcomes[index] for index in range(len(jobs))]
