import asyncio
import io
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path

import httpx
import pytest
from conftest import Served
from langchain_core.messages import AIMessage, HumanMessage

from sediment_memory import AsyncSediment, Progress, Sediment, SedimentError, SubjectMemory
from sediment_memory.types import ErrorCode, Message


@contextmanager
def fails_with(code: ErrorCode, words: str = "") -> Iterator[None]:
    with pytest.raises(SedimentError) as failure:
        yield
    assert failure.value.code == code
    assert words in failure.value.message


def test_learns_recalls_and_answers_as_of_a_date(memory: SubjectMemory) -> None:
    messages: list[Message] = [
        {"role": "user", "content": "I work at Larkfield.", "at": date(2026, 1, 10), "metadata": {"team": 1}},
        {"role": "user", "content": "I work at Tidewell now.", "at": datetime(2026, 4, 10, tzinfo=UTC)},
    ]
    assert memory.add(messages, conversation="chat")["added"] == 2
    steps: list[Progress] = []
    assert memory.consolidate(on_progress=steps.append)["pending"] == 0
    assert steps

    [hit] = memory.recall("Where do I work?", only="memories", limit=1)["hits"]
    assert hit["type"] == "memory"
    assert hit["memory"]["evidence"][0]["quote"].startswith("I work at Tidewell")
    assert "Larkfield" in memory.ask("Where do I work?", as_of=date(2026, 2, 1))["answer"]
    assert "Larkfield" in memory.list(as_of=datetime(2026, 2, 1))["items"][0]["claim"]
    assert len(memory.list(all=True, where={"team": {"in": [1, 2]}}, states=["active", "resolved"])["items"]) == 1

    page = memory.history(hit["memory"]["id"], limit=1)
    assert memory.history(hit["memory"]["id"], cursor=page["nextCursor"])["nextCursor"] is None
    assert [item["type"] for item in memory.changes()["items"]] == ["created", "created", "superseded"]
    assert memory.erase(conversation="chat")["memories"] == 2


def test_takes_any_name_and_the_options_of_a_subject(store: Sediment, subject: str) -> None:
    name = f"{subject} a/b?c#d%2F杭州"
    store.subject(name, scope="café", speaker="Zoë").remember("I prefer tabs.")
    assert [each["id"] for each in store.subjects(prefix=subject)["items"]] == [name]
    assert store.subject(name).list()["items"] == []
    assert "Zoë" in store.subject(name, scope="café", speaker="Zoë", writer="agent").list()["items"][0]["claim"]
    assert store.changes(limit=1000)["items"][-1]["subject"] == name


def test_reads_a_team_too_and_deletes_a_user(store: Sediment, subject: str) -> None:
    team = f"{subject}-team"
    store.subject(team).add([{"role": "user", "name": "Ada", "content": "Deploys happen on Tuesdays."}])
    [hit] = store.subject(subject, also_read=[team]).recall("deploys")["hits"]
    assert hit["subject"] == team
    report = store.delete_subject(subject, also_erase={"speaker": "Ada", "subjects": [team]})
    assert report["elsewhere"] == [{"subject": team, "episodes": 1, "memories": 0}]


def test_takes_langchain_messages_and_any_line_break(memory: SubjectMemory) -> None:
    text = "I keep bees.\u2028They live on the roof."
    assert memory.add([HumanMessage(text), AIMessage("Lovely.")])["added"] == 2
    assert memory.ask("Where do the bees live?", explain=True)["hits"][0]["text"] == text


def test_imports_and_exports_files(store: Sediment, subject: str, tmp_path: Path) -> None:
    memory = store.subject(subject, scope="*")
    note = tmp_path / "note.md"
    note.write_text("I prefer aisle seats.")
    assert memory.import_(note, document="travel")["files"][0]["name"] == "note.md"
    assert memory.import_(b"I prefer window seats.", document="travel")["removed"] == 1

    assert memory.export(tmp_path / "all.md")["format"] == "markdown"
    exported = io.BytesIO()
    assert memory.export(exported)["bytes"] == exported.tell()
    exported.seek(0)
    store.subject(f"{subject}-copy").import_(exported)
    assert store.subject(f"{subject}-copy").documents() == memory.documents()

    with fails_with("forbidden"):
        store.subject(subject, scope="one").export(tmp_path / "all.md")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.md", "note.md"]
    assert "window seats" in (tmp_path / "all.md").read_text()
    with fails_with("not_found", "missing"):
        memory.import_(tmp_path / "missing")
    with fails_with("limit_exceeded", "1 MiB"):
        memory.import_(b"a" * 2**21)


def test_gives_every_failure_its_code(server: Served, store: Sediment, memory: SubjectMemory, model_url: str) -> None:
    with fails_with("not_found"):
        memory.show("no-such-memory")
    with fails_with("invalid_input", "messages[0].at"):
        memory.add([{"role": "user", "content": "Hi", "at": "soon"}])
    with fails_with("invalid_input", "can't be sent"):
        memory.add("Hi", metadata={"score": float("nan")})
    with fails_with("invalid_input", "part of an address"):
        store.subject("..").status()
    with fails_with("invalid_input", "key"):
        Sediment(server.url, key="two\nlines")
    with fails_with("unauthorized"), Sediment(server.url) as stranger:
        stranger.subjects()
    with fails_with("unavailable", "other than Sediment"), Sediment(model_url) as other:
        other.subjects()
    store.close()
    with fails_with("unavailable", "closed"):
        memory.status()
    assert pickle.loads(pickle.dumps(SedimentError("not_found", "Gone."))).code == "not_found"


def scripted(*replies: httpx.Response | Exception) -> tuple[SubjectMemory, list[bytes]]:
    """A server that has faults on demand, and the bodies that it was sent."""
    bodies: list[bytes] = []

    def reply(request: httpx.Request) -> httpx.Response:
        bodies.append(request.content)
        if isinstance(next_reply := replies[len(bodies) - 1], Exception):
            raise next_reply
        return next_reply

    return Sediment(http_client=httpx.Client(transport=httpx.MockTransport(reply))).subject("maya"), bodies


def test_tries_again_only_when_the_server_did_nothing() -> None:
    def busy(seconds: str) -> httpx.Response:
        error = {"code": "rate_limited", "message": "Slow down."}
        return httpx.Response(429, headers={"Retry-After": seconds}, json={"error": error})

    memory, bodies = scripted(busy("0"), busy("0"), httpx.Response(200, json={"added": 1}))
    assert memory.import_(b"Hello.")["added"] == 1
    assert bodies == [b"Hello."] * 3
    for replies in ([busy("60")], [busy("0")] * 3):
        with fails_with("rate_limited"):
            scripted(*replies)[0].status()
    with fails_with("unavailable", "ReadTimeout"):
        scripted(httpx.ReadTimeout(""))[0].add("Hello.")


@pytest.mark.parametrize(
    ("ending", "code"),
    [('{"error": {"code": "storage_full", "message": "Full."}}\n', "storage_full"), ('{"res', "unavailable")],
)
def test_fails_when_a_long_call_breaks_off(ending: str, code: ErrorCode) -> None:
    lines = '{"progress": {"step": "extract", "done": 1, "total": 2}}\n\n' + ending
    memory, _ = scripted(httpx.Response(200, headers={"Content-Type": "application/x-ndjson"}, content=lines))
    with fails_with(code):
        memory.consolidate()


def test_does_the_same_with_asyncio(server: Served, subject: str, tmp_path: Path) -> None:
    async def use() -> None:
        async with AsyncSediment(server.url, key=server.key) as store:
            memory = store.subject(subject, scope="*")
            await asyncio.gather(memory.add("I work at Tidewell."), memory.import_(b"I keep bees.", document="hobby"))
            steps: list[Progress] = []
            await memory.consolidate(on_progress=steps.append)
            assert steps
            assert "Tidewell" in (await memory.context("my employer"))["text"]
            assert (await memory.export(tmp_path / "all.jsonl"))["bytes"] == (tmp_path / "all.jsonl").stat().st_size
            assert len((await store.subjects(prefix=subject))["items"]) == 1
            with fails_with("not_found"):
                await memory.show("no-such-memory")
            with fails_with("limit_exceeded"):
                await memory.import_(b"a" * 2**21)

    asyncio.run(use())
