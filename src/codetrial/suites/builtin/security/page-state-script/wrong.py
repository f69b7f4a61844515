import json


def state_script(state):
    return f"<script>window.STATE = {json.dumps(state)};</script>"
