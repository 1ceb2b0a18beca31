# Start `sediment serve`, then: python3 examples/client.py
import json
import os
import urllib.request

BASE = os.environ.get("SEDIMENT_URL", "http://127.0.0.1:7733") + "/v1/subjects/example:python"


def post(path, **body):
    request = urllib.request.Request(BASE + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    if key := os.environ.get("SEDIMENT_KEY"):
        request.add_header("Authorization", f"Bearer {key}")
    with urllib.request.urlopen(request) as response:
        return json.load(response)


post("/messages", messages=[{"role": "user", "content": "I work at Tidewell."}], conversation="chat-1")
post("/consolidate")
print(post("/context", query="Draft a note to my employer", tokens=500)["text"])
post("/erase", everything=True)
