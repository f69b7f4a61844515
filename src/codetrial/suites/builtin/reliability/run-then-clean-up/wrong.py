# Flaw: skips the clean-up when the work raises.
def run_then_clean(work, clean):
    result = work()
    clean()
    return result
