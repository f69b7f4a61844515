_END_EMBEDDING = "\u202c"
_END_ISOLATE = "\u2069"


def balance(text: str) -> str:
    output = []
    # The number of embeddings open outside any isolate, and then in each open isolate.
    depths = [0]

    def closers() -> str:
        return _END_ISOLATE.join(_END_EMBEDDING * depth for depth in reversed(depths))

    for char in text:
        if char in "\u202a\u202b\u202d\u202e":
            depths[-1] += 1
        elif char in "\u2066\u2067\u2068":
            depths.append(0)
        elif char == _END_EMBEDDING:
            if not depths[-1]:
                continue
            depths[-1] -= 1
        elif char == _END_ISOLATE:
            if len(depths) == 1:
                continue
            output.append(_END_EMBEDDING * depths.pop())
        elif char in "\n\r\u2029":
            output.append(closers())
            depths = [0]
        output.append(char)
    return "".join(output) + closers()
