"""Spoils good sentences in the ways that a wrong cut or a wrong edit does, so that the second reading knows them."""

import random
import re
from collections.abc import Callable

from .examples import Sentence, Turn
from .selector import completed

DRAWS = 2200
DICTATED = 900
FEWEST_WORDS = 5
PAUSE = re.compile(r"[.,;:] ")
PRONOUN = re.compile(r"it|me|that|this|them|us|her|him|there|one", re.IGNORECASE)
LINK = re.compile(r"and|but|so|because|who|which|when|since|after|while|if", re.IGNORECASE)
DANGLING = re.compile(r"to|for|with|at|from|about|into|which|that|when|is|are|was|has|have|by|as")
COPULA = re.compile(r"is|was")
VERB = re.compile(r"is|are|was|were|has|have|[a-z]{3,}ed")

Words = list[str]
Spoiler = Callable[[Words, Words, random.Random], Words | None]


def _place_of(pattern: re.Pattern[str], words: Words, chance: random.Random) -> int | None:
    places = [place for place in range(2, len(words) - 1) if pattern.fullmatch(words[place])]
    return chance.choice(places) if places else None


def _phrase(words: Words, chance: random.Random) -> Words:
    start = chance.randrange(len(words) - 1)
    return [word.strip(".,!?") for word in words[start : start + chance.randint(2, 4)]]


def _second_subject(words: Words, _around: Words, chance: random.Random) -> Words | None:
    opener = words[0].lower()
    is_whole = opener in ("my", "the", "our") or (words[0].istitle() and any(map(VERB.fullmatch, words[1:4])))
    supplied = chance.choice(["I", "I", "I am", "I have", "we"])
    return [supplied, opener, *words[1:]] if is_whole and not opener.startswith("i") else None


def _second_verb(words: Words, _around: Words, chance: random.Random) -> Words:
    place = chance.randrange(2, len(words))
    return [*words[:place], chance.choice(["is", "is", "are", "I", "I am"]), *words[place:]]


def _wrong_phrase(words: Words, around: Words, chance: random.Random) -> Words:
    place = _place_of(PRONOUN, words, chance) or chance.randrange(1, len(words) - 1)
    return [*words[:place], *_phrase(chance.choice([around, words]), chance), *words[place + 1 :]]


def _half_edited(words: Words, _around: Words, chance: random.Random) -> Words | None:
    """An edit puts a word in the place of another. Here the other is left in, or a verb's helper is left out."""
    place = _place_of(COPULA, words, chance)
    if place and words[place + 1][0] in "$£€0123456789ADFJMNOS":
        return [*words[: place + 1], "of", *words[place + 1 :]]
    if words[0] == "I've" and words[1] in ("been", "gone", "taken", "done", "seen"):
        return ["I", *words[1:]]
    return None


def _run_on(words: Words, _around: Words, chance: random.Random) -> Words | None:
    place = _place_of(re.compile(r"who|which"), words, chance)
    return [*words[: place - 1], words[place - 1].rstrip(","), *words[place + 1 :]] if place else None


def _cut_short(words: Words, _around: Words, chance: random.Random) -> Words | None:
    place = _place_of(DANGLING, words, chance)
    return words[: place + 1] if place else None


def _begun_late(words: Words, _around: Words, chance: random.Random) -> Words | None:
    place = _place_of(DANGLING, words, chance)
    return words[place:] if place and len(words) - place > 2 else None


def _tail_only(words: Words, _around: Words, chance: random.Random) -> Words | None:
    place = _place_of(LINK, words, chance)
    return words[place:] if place and words[place].lower() not in ("and", "but", "so") else None


SPOILERS: list[Spoiler] = [
    _second_subject,
    _second_subject,
    _second_verb,
    _wrong_phrase,
    _half_edited,
    _half_edited,
    _half_edited,
    _run_on,
    _cut_short,
    _begun_late,
    _tail_only,
]


def draw_garbled(turns: list[Turn], chance: random.Random) -> list[Sentence]:
    """Each comes with the sentence that it was made from, so that only the fault tells them apart."""
    whole = [
        (completed(turn, memory), f"{turn.before} {turn.text}".split())
        for turn in turns
        for memory in turn.memories
        if "reply" not in memory.flags
    ]
    whole = [(text, around) for text, around in whole if min(len(text.split()), len(around)) >= FEWEST_WORDS]
    # Dictation has no marks, and that is no fault.
    marked = [text for text, _ in whole if PAUSE.search(text)]
    sentences = [Sentence(PAUSE.sub(" ", text), "keep") for text in chance.sample(marked, DICTATED)]
    while len(sentences) < DICTATED + 2 * DRAWS:
        text, around = chance.choice(whole)
        if spoiled := chance.choice(SPOILERS)(text.split(), around, chance):
            sentences += [Sentence(" ".join(spoiled), "broken"), Sentence(text, "keep")]
    return sentences
