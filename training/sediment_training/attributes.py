"""Draws pairs from topics that are each told in several wordings, so that pairs differ in exactly one respect."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .examples import Pair, numbered_lines

CARDINALITIES = ["one", "many", "occasions"]
WORDINGS = ["state", "change", "end", "beside", "before"]

# The selector leaves such words in, and they say nothing of the label.
PADDING = [
    "",
    "",
    "",
    "",
    "",
    "",
    " at the moment",
    ", which suits me fine",
    ", as I said",
    " actually",
    ", for the record",
]
# People often say "now" of a new value, whether or not it ends the old one.
NOW = [
    (r"^(I|we) (?!(?:am|are|do|can|have been)\b|\w+ed\b)", r"\1 now "),
    (r"(\bis|\bare|'m|'re) ", r"\1 now "),
    (r"$", " now"),
    (r"$", " these days"),
]
SHARE_WITH_NOW = 0.3


@dataclass
class Topic:
    cardinality: str
    values: list[str]
    file: str
    wordings: dict[str, list[str]] = field(default_factory=dict)


def read_topics(folder: Path, faults: list[str]) -> tuple[list[Topic], dict[str, list[str]]]:
    def split(line: str) -> tuple[str, list[str]]:
        name, _, items = line.partition(" | ")
        return name, [item.strip() for item in items.split(";")]

    pools = dict(split(line) for _, line in numbered_lines(folder / "values.txt"))
    topics: list[Topic] = []
    for path in sorted(set(folder.glob("*.txt")) - {folder / "values.txt"}):
        for place, line in numbered_lines(path):
            name, items = split(line)
            if name in CARDINALITIES and len(pools.get(items[0], items)) > 1:
                topics.append(Topic(name, pools.get(items[0], items), path.stem))
            elif name in WORDINGS and topics and (name == "state" or topics[-1].wordings):
                topics[-1].wordings[name] = items
            else:
                faults.append(f"{place}: expected {CARDINALITIES} with values, then state, then any of {WORDINGS}")
    return topics, pools


def _contrasts(topic: Topic, others: list[Topic], pools: dict[str, list[str]], chance: random.Random) -> Iterator[Pair]:
    """One pair of each sort that the topic allows."""
    old, new = chance.sample(topic.values, 2)
    thing, other_thing = chance.sample(pools["thing"], 2)
    relative, other_relative = chance.sample(pools["relative"], 2)

    def say(sorts: str, value: str, source: Topic = topic, about: str = thing) -> str:
        choices = [wording for sort in sorts.split() for wording in source.wordings.get(sort, [])]
        if not choices:
            return ""
        before = old if value != old else chance.choice([one for one in topic.values if one != old])
        slots = {"#": value, "%": before, "~": about, "@": chance.choice(pools["past"]), "$": relative}
        wording = chance.choice(choices)
        is_new_state = value != old and wording in source.wordings["state"] and topic.cardinality != "occasions"
        if is_new_state and chance.random() < SHARE_WITH_NOW:
            wording = re.sub(*chance.choice(NOW), wording, count=1)
        filled = (
            character if wording[at + 1 : at + 2].isdigit() else slots.get(character, character)
            for at, character in enumerate(wording)
        )
        return "".join(filled)

    def pair(first: str, second: str, label: str) -> Iterator[Pair]:
        if first and second and first != second:
            yield Pair(first + chance.choice(PADDING), second + chance.choice(PADDING), label)

    if topic.cardinality == "occasions":
        for _ in range(4):
            yield from pair(say("state", old), say("state", new), "coexists")
        return

    another_value = "replaces" if topic.cardinality == "one" else "coexists"
    yield from pair(say("state", old), say("state", new), another_value)
    yield from pair(say("state change", old), say("state", new), another_value)
    yield from pair(say("state state change", old), say("change", new), another_value)
    yield from pair(say("state state change", old), say("state", old), "same")
    yield from pair(say("state", old), say("end", old), "replaces")
    yield from pair(say("before", new), say("state change", new), "replaces")
    first, second = chance.sample([say("state change", old), say("beside", new)], 2)
    yield from pair(first, second, "coexists")
    if chance.random() < 0.4:
        yield from pair(say("end", old), say("state", old), "replaces")
    if chance.random() < 0.15 and topic.cardinality == "one":
        yield from pair(say("state", old), "Correction: " + say("state", new), "replaces")
    if chance.random() < 0.1 and topic.cardinality == "one":
        yield from pair(say("state", old), chance.choice(["I think ", "maybe "]) + say("state", new), "unclear")
    if topic.cardinality == "many" and old in (ended := say("end", old)):
        yield from pair(say("state", new), ended, "coexists")

    # The same words about another person or thing, and another attribute with like values.
    first, second = say("state", old), say("state change", new, about=other_thing)
    if thing in first and other_thing in second:
        yield from pair(first, second, "coexists")
    elif second.startswith("my ") and not second.startswith(f"my {relative}"):
        yield from pair(first, f"my {other_relative}'s {second[3:]}", "coexists")
    neighbour = chance.choice([one for one in others if one.values is topic.values and one is not topic] or others)
    if neighbour is not topic:
        yield from pair(first, say("state change", chance.choice(neighbour.values), neighbour), "coexists")


def draw_pairs(topics: list[Topic], pools: dict[str, list[str]], rounds: int, seed: int) -> list[Pair]:
    chance = random.Random(seed)
    return [pair for _ in range(rounds) for topic in topics for pair in _contrasts(topic, topics, pools, chance)]
