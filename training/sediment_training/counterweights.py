"""Pairs that nobody would think to write, since they are too easy.

Written pairs are hard on purpose: what coexists looks alike, and what replaces looks different. Alone, they teach that
shared words mean "coexists", and that a later line which sounds like news replaces anything at all.
"""

import random
import re
from collections.abc import Iterator

from .examples import Memory, Pair, Turn
from .selector import completed

NUMBER_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
NUMBER = re.compile(rf"(?<![\w.:-])(?:[1-9]\d{{0,2}}|{'|'.join(NUMBER_WORDS)})\b(?![.:-]\w)")
DATED = re.compile(r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|yesterday|last \w+day|ago)")
TAILS = ["", "", "", " now", " so far", " already", " at this point", " recently", ", which feels good"]
OPENING_OF_A_TAIL = re.compile(r",| (?:in|on|at|for|since|with|and|which|so) ")
CONTENT_WORD = re.compile(r"(?<= )(?:[A-Z][a-z]{2,}|[a-z]{5,}$)")

DRAWS = {"across families": 3600, "new number": 2600, "unrelated": 2400, "other attribute": 900, "support": 1100}
LONGEST_SUPPORTING_TURN = 170


def draw_comparisons(pairs: list[Pair], turns: list[Turn], chance: random.Random) -> list[Pair]:
    changes = [pair for pair in pairs if pair.label == "replaces" and not pair.second.startswith("Correction")]
    totals = [pair for pair in changes if NUMBER.search(pair.first) and NUMBER.search(pair.second)]
    return [
        *(
            Pair(chance.choice(pairs).first, chance.choice(changes).second, "coexists")
            for _ in range(DRAWS["across families"])
        ),
        *(new for pair in chance.choices(totals, k=DRAWS["new number"]) for new in _with_new_number(pair, chance)),
        *_unrelated(turns, chance),
    ]


def _another_number(number: str, chance: random.Random) -> str:
    value = int(number) if number.isdigit() else NUMBER_WORDS.index(number) + 2
    value += chance.randint(1, max(2, value // 2))
    return NUMBER_WORDS[value - 2] if value < len(NUMBER_WORDS) + 2 and chance.random() < 0.6 else str(value)


def _with_new_number(pair: Pair, chance: random.Random) -> Iterator[Pair]:
    """One side of a changed total, told twice in nearly the same words."""
    text = pair.first if chance.random() < 0.7 else pair.second
    number, *others = NUMBER.finditer(text)
    if others or DATED.search(text):
        return

    def told(figure: str) -> str:
        tail = OPENING_OF_A_TAIL.search(text, number.end() + 1)
        end = tail.start() if tail and chance.random() < 0.35 else len(text)
        return text[: number.start()] + figure + text[number.end() : end] + chance.choice(TAILS)

    yield Pair(told(number[0]), told(_another_number(number[0], chance)), "replaces")


def _unrelated(turns: list[Turn], chance: random.Random) -> Iterator[Pair]:
    """Two memories at random, which search nominates when it has nothing better."""
    memories = [(memory, completed(turn, memory)) for turn in turns for memory in turn.memories if _is_whole(memory)]
    plain = [text for memory, text in memories if not memory.attribute]
    tagged = [(memory.attribute[0], text) for memory, text in memories if memory.attribute]
    for _ in range(DRAWS["unrelated"]):
        first, second = chance.sample(plain, 2)
        yield Pair(first, second, "coexists")
    for _ in range(DRAWS["other attribute"]):
        (name, first), (other_name, second) = chance.sample(tagged, 2)
        if name == other_name or {name, other_name} == {"occupation", "employer"}:
            second = chance.choice(plain)
        yield Pair(first, second, "coexists")


def _is_whole(memory: Memory) -> bool:
    return not {"reply", "fix"} & set(memory.flags)


def draw_support(turns: list[Turn], chance: random.Random) -> Iterator[Pair]:
    """A turn supports its own memory, word for word, and not the same with one name, number or thing swapped."""
    told = [
        (turn, memory)
        for turn in turns
        for memory in turn.memories
        if _is_whole(memory) and turn.setting != "agent" and len(turn.text) <= LONGEST_SUPPORTING_TURN
    ]
    words = [word for turn, memory in told for word in CONTENT_WORD.findall(completed(turn, memory))]
    for turn, memory in chance.sample(told, DRAWS["support"]):
        claim = completed(turn, memory)
        leans_back = any(edit.borrowed and edit.borrowed[0] < 0 for edit in memory.edits)
        said = f"Assistant: {turn.before}\nUser: {turn.text}" if leans_back else turn.text
        yield Pair(said, claim, "yes")
        found = NUMBER.search(claim) or CONTENT_WORD.search(claim)
        if found and chance.random() < 0.6:
            alike = [word for word in chance.sample(words, 50) if word.istitle() == found[0].istitle()]
            new = _another_number(found[0], chance) if found.re is NUMBER else alike[0]
            yield Pair(said, claim[: found.start()] + new + claim[found.end() :], "no")
