def parse_blocks(text: str) -> list[dict[str, str]]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    blocks = []
    block: dict[str, str] = {}
    key = None
    for line in text.replace("\\\n", "").split("\n"):
        if not line:
            if block:
                blocks.append(block)
            block, key = {}, None
        elif line[0] == " " and key is not None:
            block[key] += "\n" + line.strip()
        elif ":" in line:
            name, _, value = line.partition(":")
            key = name.strip().lower()
            block[key] = value.strip()
    if "id" in block:
        blocks.append(block)
    return blocks
