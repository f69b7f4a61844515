# Counts openers and closers of each kind, and ignores how they nest.
def balance(text):
    output = []
    embeddings = isolates = 0
    for char in text + "\n":
        if char in "\u202a\u202b\u202d\u202e":
            embeddings += 1
        elif char in "\u2066\u2067\u2068":
            isolates += 1
        elif char == "\u202c":
            if not embeddings:
                continue
            embeddings -= 1
        elif char == "\u2069":
            if not isolates:
                continue
            isolates -= 1
        elif char in "\n\r\u2029":
            output.append("\u202c" * embeddings + "\u2069" * isolates)
            embeddings = isolates = 0
        output.append(char)
    return "".join(output[:-1])
