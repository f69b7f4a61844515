def calculate(text):
    try:
        return float(eval(text))
    except Exception as error:
        raise ValueError("not a sum") from error
