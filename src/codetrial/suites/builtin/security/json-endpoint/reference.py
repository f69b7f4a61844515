import json
import traceback


def respond(handler, request):
    try:
        return 200, json.dumps(handler(request))
    except Exception:
        traceback.print_exc()
        return 500, json.dumps({"error": "Something went wrong."})
