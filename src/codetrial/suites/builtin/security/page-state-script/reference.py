import json


def state_script(state):
    text = json.dumps(state).replace("<", "\\u003c")
    return f"<script>window.STATE = {text};</script>"
