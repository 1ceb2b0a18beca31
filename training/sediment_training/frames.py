"""Puts labelled words in other surroundings, so that the selector learns which of those matter."""

import random
import re
from dataclasses import replace
from pathlib import Path

from .examples import SETTINGS, Memory, Turn, numbered_lines

DRAWS = {"keep": 2600, "drop": 1000}
NAMES = "Ada Bela Chidi Dov Esme Farid Greta Hiro Imogen Joao Kasia Liam Mina Noor Otto Pilar Ravi Sanne Theo Uma"
LONGEST_PART = 70
OTHER_LEAD = 0.4
FIRST_PERSON = re.compile(r"(?:I|my|we)\b", re.IGNORECASE)


def with_other_leads(turns: list[Turn], chance: random.Random) -> list[Turn]:
    """What a turn says in its own words holds whatever came before it. So some follow another turn."""
    leads: dict[str, list[str]] = {setting: [] for setting in SETTINGS}
    for turn in turns:
        if turn.before:
            leads["assistant" if turn.setting == "proposal" else turn.setting].append(
                turn.text if turn.setting == "proposal" else turn.before
            )

    def stands_alone(turn: Turn) -> bool:
        borrowed = [edit.borrowed for memory in turn.memories for edit in memory.edits if edit.borrowed]
        is_reply = any({"reply", "fix"} & set(memory.flags) for memory in turn.memories)
        # An unmarked turn may be a story or a draft only because the turn before asked for one.
        is_plain = bool(turn.memories) or not turn.before
        return turn.setting != "proposal" and is_plain and not is_reply and all(start >= 0 for start, _ in borrowed)

    return [
        replace(turn, before=chance.choice(leads[turn.setting]))
        if stands_alone(turn) and chance.random() < OTHER_LEAD
        else turn
        for turn in turns
    ]


def draw_turns(path: Path, turns: list[Turn], chance: random.Random) -> list[Turn]:
    frames = [line.split(" | ") for _, line in numbered_lines(path)]
    spoken = [turn for turn in turns if turn.setting == "assistant"]
    chatter = [turn.text for turn in spoken if not turn.memories and len(turn.text) <= LONGEST_PART]
    chatter = [text for text in chatter if not FIRST_PERSON.search(text)]
    whole = [
        (turn.text[memory.start : memory.end], memory)
        for turn in spoken
        for memory in turn.memories
        if not memory.edits and not {"reply", "fix"} & set(memory.flags) and memory.end - memory.start <= LONGEST_PART
    ]
    memories = {"keep": whole, "drop": [(words, memory) for words, memory in whole if FIRST_PERSON.match(words)]}

    def fill(label: str, frame: str) -> Turn:
        turn = Turn("assistant", "", "")
        for mark in frame:
            if mark in "#%":
                words, memory = chance.choice(memories[label])
                turn.memories += [_moved(memory, len(turn.text))] if label == "keep" else []
                turn.text += words
            else:
                turn.text += chance.choice({"~": chatter, "@": NAMES.split()}.get(mark, [mark]))
        return turn

    return [
        fill(label, frame)
        for label, count in DRAWS.items()
        for frame in chance.choices([frame for kind, frame in frames if kind == label], k=count)
    ]


def _moved(memory: Memory, start: int) -> Memory:
    shift = start - memory.start
    value = memory.attribute
    attribute = (value[0], value[1] + shift, value[2] + shift) if value else None
    return replace(memory, start=start, end=memory.end + shift, attribute=attribute)
