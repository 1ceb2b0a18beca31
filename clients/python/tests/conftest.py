"""Real servers on loopback: the built `sediment serve`, and behind its proxy a stand-in for a model."""

import json
import os
import subprocess
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path
from typing import Any

import pytest

from sediment_memory import Sediment, SubjectMemory

ROOT = Path(__file__).parents[3]
UPSTREAM_KEY = "the-operators-key"


@dataclass
class Served:
    url: str
    key: str


class EchoModel(BaseHTTPRequestHandler):
    """Speaks Chat Completions, and answers with the messages as they arrived."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {UPSTREAM_KEY}" or request["model"] != "echo":
            return self.reply(404, json.dumps({"error": {"code": "model_not_found", "message": "No such model."}}))
        message = {"role": "assistant", "content": "\n".join(str(each["content"]) for each in request["messages"])}

        def completion(**choice: Any) -> str:
            return json.dumps({"id": "1", "created": 0, "model": "echo", "choices": [{"index": 0, **choice}]})

        if not request.get("stream"):
            return self.reply(200, completion(message=message, finish_reason="stop"))
        events = [completion(delta=message), completion(delta={}, finish_reason="stop"), "[DONE]"]
        self.reply(200, "".join(f"data: {event}\n\n" for event in events), "text/event-stream")

    def reply(self, status: int, body: str, content_type: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serve(folder: Path, *flags: str) -> Iterator[Served]:
    command = ["node", str(ROOT / "dist/cli/main.js"), "--json", "--db", str(folder / "memory.db")]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SEDIMENT_")}
    environment |= {f"SEDIMENT_{model}": "false" for model in ("EMBEDDER", "SELECTOR", "COMPARER", "READER")}
    environment |= {"XDG_CONFIG_HOME": str(folder), "SEDIMENT_UPSTREAM_KEY": UPSTREAM_KEY}
    key = json.loads(subprocess.check_output([*command, "keys", "create", "--all"], env=environment))["secret"]
    command += ["serve", "--port", "0", "--require-key", "--no-consolidate", *flags]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            address = "".join(takewhile(lambda line: line != "}\n", process.stdout))
            yield Served(json.loads(address + "}")["url"], key)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def model_url() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), EchoModel) as model:
        threading.Thread(target=model.serve_forever).start()
        yield f"http://127.0.0.1:{model.server_port}/v1"
        model.shutdown()


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory, model_url: str) -> Iterator[Served]:
    with serve(tmp_path_factory.mktemp("store"), "--upstream", model_url, "--max-import-mib", "1") as served:
        yield served


@pytest.fixture
def store(server: Served) -> Iterator[Sediment]:
    with Sediment(server.url, key=server.key) as store:
        yield store


@pytest.fixture
def subject() -> str:
    return uuid.uuid4().hex


@pytest.fixture
def memory(store: Sediment, subject: str) -> SubjectMemory:
    return store.subject(subject)
