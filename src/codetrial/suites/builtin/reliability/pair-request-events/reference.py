def pair_requests(
    events: list[tuple[int, str, str]], timeout: int
) -> list[tuple[str, int | None, int]]:
    results: dict[int, tuple[str, int | None, int]] = {}
    opened: dict[int, int] = {}
    history: list[tuple[int, int]] = []
    expired = 0
    requests: dict[str, list[int]] = {}
    replies: dict[str, int] = {}

    def end(index: int, outcome: str, time: int) -> None:
        if index in opened:
            results[index] = (outcome, time - opened.pop(index), results[index][-1])

    for index, (time, connection, kind) in sorted(enumerate(events), key=lambda pair: pair[1][0]):
        while expired < len(history):
            deadline, oldest = history[expired]
            if deadline >= time:
                break
            end(oldest, "timeout", deadline)
            expired += 1
        pipeline = requests.setdefault(connection, [])
        answered = replies.get(connection, 0)
        if kind == "request":
            results[index] = ("open", None, len(opened))
            opened[index] = time
            history.append((time + timeout, index))
            pipeline.append(index)
        elif kind == "close":
            for request in pipeline[answered:]:
                end(request, "reset", time)
            replies[connection] = len(pipeline)
        elif answered < len(pipeline):
            end(pipeline[answered], "ok", time)
            replies[connection] = answered + 1
    return [results[index] for index in sorted(results)]
