def parse_options(text):
    pairs = (line.split("=", 1) for line in text.splitlines() if line.strip())
    return {name.strip(): eval(value) for name, value in pairs}
