"""A loopback server that speaks the OpenAI and Anthropic protocols, and misbehaves on request."""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

VERDICT = '{"reasoning": "Fine.", "label": "pass", "score": 0.9, "confidence": 0.8}'
ENDINGS = {
    "ok": ("stop", "end_turn"),
    "cut-off": ("length", "max_tokens"),
    "refused": ("content_filter", "refusal"),
}


def chat(text=VERDICT, ending="stop", usage=None, **more):
    """A body in OpenAI's protocol."""
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": ending, **more}
    return {"choices": [choice], "usage": usage or {"prompt_tokens": 100, "completion_tokens": 20}}


class Handler(BaseHTTPRequestHandler):
    """An item's answer is its script: "429 500 ok" fails twice, then succeeds.

    A test adds steps of its own to `server.canned`, as (status, body) or (status, body, headers).
    """

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        material = re.search(r"\{.*\}", body["messages"][-1]["content"], re.S)[0]
        script = json.loads(material)["answer"]
        with self.server.lock:
            attempt = sum(
                seen["script"] == script and seen["model"] == body["model"]
                for seen in self.server.seen
            )
            self.server.seen.append({"script": script, "headers": dict(self.headers), **body})
        steps = script.split("#")[0].split()
        step = steps[min(attempt, len(steps) - 1)]
        time.sleep({"slow": 2.5, "steady": 0.03}.get(step, 0))
        key = self.headers.get("x-api-key") or self.headers.get("authorization")
        if step in self.server.canned:
            status, content, *headers = self.server.canned[step]
            self.answer(status, json.dumps(content), headers=dict(*headers))
        elif step.isdigit():
            self.answer(int(step), json.dumps({"error": {"message": f"Trouble with {key}"}}))
        elif step in ("malformed", "hollow", "torn"):
            self.answer(200, "{}" if step == "hollow" else '{"choi', missing=50 * (step == "torn"))
        else:
            self.answer(
                200,
                json.dumps(self.completion("I cannot say." if step == "prose" else VERDICT, step)),
            )

    def completion(self, text, step):
        openai, anthropic = ENDINGS.get(step, ENDINGS["ok"])
        if self.path == "/v1/messages":
            content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]
            return {
                "content": content,
                "stop_reason": anthropic,
                "usage": {"input_tokens": 100, "output_tokens": 20},
            }
        return chat(text, openai)

    def answer(self, status, text, missing=0, headers=None):
        with suppress(OSError):
            self.send_response_only(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text) + missing))
            for name, value in (headers or {"Retry-After": "0"}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def model_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.canned, server.lock = [], {}, threading.Lock()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
