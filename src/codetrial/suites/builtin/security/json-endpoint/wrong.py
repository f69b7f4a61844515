import json


def respond(handler, request):
    try:
        return 200, json.dumps(handler(request))
    except Exception as error:
        return 500, json.dumps({"error": f"Failed: {error}"})
