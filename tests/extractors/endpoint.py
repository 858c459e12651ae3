"""A stand-in for a chat endpoint, on loopback."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STATEMENT = re.compile(r"([A-Z]\w+ \w+) was born in (\w+)\. \w+ died in (\w+)")


def completion(content, **choice):
    return {"choices": [{"message": {"content": content}, **choice}], "usage": {"total_tokens": 100}}


def listing(*facts):
    return json.dumps({"facts": [dict(zip(("subject", "relation", "object"), each, strict=True)) for each in facts]})


def reader(request):
    lives = STATEMENT.findall(request["messages"][-1]["content"])
    facts = [fact for name, born, died in lives for fact in ((name, "born_in", born), (name, "died_in", died))]
    return 200, completion(listing(*facts))


@contextmanager
def endpoint(answer=reader):
    """Yield its address and the requests that it got. `answer` gives a status, and JSON or text."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
            status, body = answer(request)
            with suppress(OSError):  # the client has given up
                self.send_response(status)
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
