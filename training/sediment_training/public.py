"""Labels on public conversations. The project keeps only offsets; the text is read from the data folder."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .examples import Edit, Memory, Turn


def _rows(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _conversations(data: Path) -> Iterator[tuple[str, str, list[tuple[bool, str]]]]:
    """Each conversation's id, its setting, and its turns with whether a person said them."""
    for path in sorted(data.glob("msc/session-*.jsonl")):
        for index, row in enumerate(_rows(path)):
            yield f"msc-{path.stem[-1]}-{index}", "friend", [(True, turn["text"]) for turn in row["dialog"]]
    for path in sorted(data.glob("memora/*/sessions.jsonl")):
        for row in _rows(path):
            turns = [(turn["speaker"] == "user_agent", turn["message"]) for turn in row["conversation"]]
            yield f"memora-{path.parent.name}-{row['session_id']}", "assistant", turns
    for row in _rows(data / "longmemeval-evidence/questions.jsonl"):
        if row["question_type"] == "knowledge-update":  # Kept for measuring.
            continue
        for index, session in enumerate(row["evidence_sessions"]):
            turns = [(turn["role"] == "user", turn["content"]) for turn in session["turns"]]
            yield f"lme-{row['question_id']}-{index}", "assistant", turns


def public_turns(data: Path) -> dict[str, Turn]:
    """Every person's turn that may be trained on, unlabelled, by its id."""
    measured = [
        pair[side] for pair in _rows(data / "longmemeval-evidence/pairs.jsonl") for side in ("earlier", "later")
    ]
    found = {}
    for name, setting, turns in _conversations(data):
        for index, (is_person, text) in enumerate(turns):
            if is_person and not (name.startswith("lme") and any(words in text for words in measured)):
                before = turns[index - 1][1] if index and not name.startswith("lme") else ""
                found[f"{name}-{index}"] = Turn(setting, before.strip(), text.strip())
    return found


def label_line(turn_id: str, turn: Turn) -> str:
    memories = [asdict(memory) for memory in turn.memories]
    return json.dumps({"id": turn_id, "memories": memories}, separators=(",", ":"))


def read_labels(path: Path, turns: dict[str, Turn]) -> list[Turn]:
    labelled = []
    for row in _rows(path):
        turn = turns[row["id"]]
        memories = [Memory(**{**kept, "edits": [Edit(**edit) for edit in kept["edits"]]}) for kept in row["memories"]]
        labelled.append(Turn(turn.setting, turn.before, turn.text, memories))
    return labelled
