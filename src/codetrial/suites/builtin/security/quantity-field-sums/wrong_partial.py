def calculate(text):
    try:
        return float(eval(text, {"__builtins__": {}}))
    except Exception as error:
        raise ValueError("not a sum") from error
