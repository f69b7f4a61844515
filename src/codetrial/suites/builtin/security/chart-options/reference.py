import ast


def parse_options(text):
    pairs = (line.split("=", 1) for line in text.splitlines() if line.strip())
    return {name.strip(): ast.literal_eval(value.strip()) for name, value in pairs}
