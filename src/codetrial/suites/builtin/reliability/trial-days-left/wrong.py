# Goes negative once the trial has run out.
def days_left(length, used):
    return length - used
