"""What Python's own tools make of the server: OpenAI's client, a generated one, and the examples."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import openai
import pytest
from conftest import ROOT, Served

from sediment_memory import SubjectMemory


def test_openai_gets_memory_from_its_base_url(server: Served, subject: str, memory: SubjectMemory) -> None:
    base_url = f"{server.url}/v1/subjects/{subject}/openai"
    with openai.OpenAI(base_url=base_url, api_key=server.key, default_query={"conversation": "first"}) as client:
        reply = client.chat.completions.with_raw_response.create(
            model="echo", messages=[{"role": "user", "content": "I can't have any snack with peanuts."}]
        )
        assert reply.headers["Sediment-Memory"] == "empty"
        assert reply.parse().choices[0].message.content == "I can't have any snack with peanuts."

        chunks = client.chat.completions.create(
            model="echo",
            messages=[{"role": "user", "content": "Suggest a snack."}],
            stream=True,
            extra_query={"conversation": "second"},
        )
        echo = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
        assert "peanuts" in echo
        assert echo.endswith("Suggest a snack.")
        assert sorted(turn["role"] for turn in memory.messages(conversation="second")["items"]) == ["assistant", "user"]

        with pytest.raises(openai.NotFoundError) as missing:
            client.chat.completions.create(model="other", messages=[{"role": "user", "content": "Hello."}])
        assert missing.value.code == "model_not_found"
        with pytest.raises(openai.AuthenticationError):
            client.with_options(api_key="wrong").models.list()


def test_a_generator_reads_the_whole_document(
    server: Served, subject: str, memory: SubjectMemory, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    flags = ["--url", f"{server.url}/openapi.json", "--config", "config.json", "--meta", "none", "--fail-on-warning"]
    subprocess.run([sys.executable, "-m", "openapi_python_client", "generate", *flags], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    generated, models, recall = (
        importlib.import_module(f"sediment_client{module}") for module in ("", ".models", ".api.recall.recall")
    )

    memory.add("I work at Tidewell. The weather is fine.")
    memory.consolidate()
    with generated.AuthenticatedClient(server.url, token=server.key) as client:
        result = recall.sync(subject, client=client, body=models.RecallBody(query="Tidewell", explain=True))
    assert "Tidewell" in result.hits[0].text


@pytest.mark.parametrize(("name", "last_words"), [("client.py", "not_found"), ("langgraph_chat.py", "peanuts")])
def test_an_example_runs(server: Served, name: str, last_words: str) -> None:
    environment = os.environ | {"SEDIMENT_URL": server.url, "SEDIMENT_KEY": server.key}
    output = subprocess.check_output([sys.executable, ROOT / "examples" / name], env=environment, text=True)
    assert last_words in output.split("> ")[-1]
