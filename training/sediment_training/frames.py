"""Puts labelled memories in other turns, so that the same words are seen both meant and not meant."""

import random
import re
from dataclasses import replace
from pathlib import Path

from .examples import Memory, Turn, numbered_lines

DRAWS = {"keep": 2600, "drop": 1000}
NAMES = "Ada Bela Chidi Dov Esme Farid Greta Hiro Imogen Joao Kasia Liam Mina Noor Otto Pilar Ravi Sanne Theo Uma"
LONGEST_PART = 70
FIRST_PERSON = re.compile(r"(?:I|my|we)\b", re.IGNORECASE)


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
