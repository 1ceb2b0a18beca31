"""Reads the memories of one person in order, and pairs them as search would.

A written pair is about one matter. In a real store, most of what search nominates is another remark on a hobby, or
news of something else, and nearly all of it coexists.
"""

import random
import re
from pathlib import Path

from .examples import Pair, numbered_lines

LINE = re.compile(r"(\d+)(?: (replaces|same)((?: \d+)+))? \| (.+)")
# Each line meets one of so many earlier ones that share most words with it.
NEAREST = 3


def read_stories(path: Path, faults: list[str], chance: random.Random) -> list[Pair]:
    pairs: list[Pair] = []
    told: dict[str, str] = {}
    for place, line in numbered_lines(path):
        match = LINE.fullmatch(line)
        if match and match[1] == "1":
            told = {}
        targets = (match[3] or "").split() if match else []
        if not match or not set(targets) <= set(told):
            faults.append(
                f"{place}: expected a number, perhaps replaces or same with current lines' numbers, and | text"
            )
            continue
        number, label, _, text = match.groups()
        pairs += [Pair(told[target], text, label) for target in targets]
        others = [earlier for key, earlier in told.items() if key not in targets]
        pairs += [Pair(chance.choice(_nearest(others, text, chance)), text, "coexists")] if others else []
        # Nothing says how later lines stand to one that is out of date, or to a repeat.
        if label == "replaces":
            told = {key: earlier for key, earlier in told.items() if key not in targets}
        if label != "same":
            told[number] = text
    return pairs


def _nearest(others: list[str], text: str, chance: random.Random) -> list[str]:
    def stems(words: str) -> set[str]:
        return {word[:5] for word in re.findall(r"[a-z]{4,}", words.lower())}

    return sorted(others, key=lambda other: -len(stems(other) & stems(text)) - chance.random())[:NEAREST]
