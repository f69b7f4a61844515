# Does not pad the minutes to two digits.
def format_minutes(minutes):
    return f"{minutes // 60}:{minutes % 60}"
