def format_minutes(minutes: int) -> str:
    return f"{minutes // 60}:{minutes % 60:02d}"
