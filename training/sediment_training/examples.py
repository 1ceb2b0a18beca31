"""Reads the example files whose format guide.md describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SETTINGS = ["friend", "assistant", "agent", "proposal"]
KINDS = [
    "fact",
    "event",
    "preference",
    "constraint",
    "rule",
    "decision",
    "lesson",
    "working_assumption",
    "open_question",
]
PERMANENCES = ["permanent", "stable", "standard", "volatile"]
FLAGS = ["work", "change", "fix", "reply"]
ATTRIBUTES = [
    "name",
    "birthday",
    "lives_in",
    "occupation",
    "employer",
    "allergic_to",
    "speaks",
    "married_to",
    "reports_to",
]
SUPPLIED_WORDS = ["I", "I am", "I have", "I was", "my", "we", "we are", "the", "is", "are", "I have a", "I had a"]
FITNESSES = ["keep", "unclear", "broken", "vague", "passing"]
RELATIONS = ["coexists", "replaces", "same", "unclear"]

MARKUP = re.compile(r"\[\[(?:(?P<old>(?:(?!\]\]).)*?)=>)?(?P<new>.*?)\]\]|<<(?P<name>[a-z_]+):(?P<value>.+?)>>")


class ExampleError(ValueError):
    """A line that breaks a rule of the guide."""


@dataclass
class Edit:
    """Puts supplied words, borrowed words or nothing in place of a stretch, which may be empty."""

    start: int
    end: int
    supplied: str | None = None
    # Offsets in the turn. Negative ones count back from the end of the turn before, less one.
    borrowed: tuple[int, int] | None = None


@dataclass
class Memory:
    start: int
    end: int
    kind: str
    importance: int
    permanence: str
    flags: list[str]
    edits: list[Edit] = field(default_factory=list)
    attribute: tuple[str, int, int] | None = None


@dataclass
class Sentence:
    text: str
    label: str


@dataclass
class Turn:
    setting: str
    before: str
    text: str
    memories: list[Memory] = field(default_factory=list)
    # What an earlier selector cut from the turn, each with its judgement.
    candidates: list[Sentence] = field(default_factory=list)


@dataclass
class Pair:
    first: str
    second: str
    label: str


def add_memory(turn: Turn, line: str) -> None:
    """Parses `KIND IMPORTANCE PERMANENCE FLAGS | words`, and finds the words in the turn."""
    labels, bar, marked = line.replace("⏎", "\n").partition(" | ")
    if not bar or len(labels.split()) < 3:
        raise ExampleError("expected KIND IMPORTANCE PERMANENCE FLAGS | words")
    kind, importance, permanence, *flags = labels.split()
    for label, known in [(kind, KINDS), (importance, ["1", "2", "3"]), (permanence, PERMANENCES)]:
        if label not in known:
            raise ExampleError(f'"{label}" is not one of {known}')
    if not set(flags) <= set(FLAGS):
        raise ExampleError(f"flags must be among {FLAGS}")

    words, changes, attribute = _unmark(marked.strip())
    found = _occurrences(words, turn.text)
    start = next((at for at in found if not turn.memories or at >= turn.memories[-1].end), None)
    if start is None:
        raise ExampleError(f'"{words}" ' + ("overlaps, or is out of order" if found else "is not verbatim"))

    memory = Memory(start, start + len(words), kind, int(importance), permanence, flags)
    memory.edits = [_edit(turn, start + begin, start + end, new) for begin, end, new in changes]
    if attribute:
        memory.attribute = (attribute[0], start + attribute[1], start + attribute[2])
    turn.memories.append(memory)


def _unmark(marked: str) -> tuple[str, list[tuple[int, int, str]], tuple[str, int, int] | None]:
    words, position = "", 0
    changes, attribute = [], None
    for match in MARKUP.finditer(marked):
        words += marked[position : match.start()]
        position = match.end()
        original = match["value"] or match["old"] or ""
        if match["name"]:
            if match["name"] not in ATTRIBUTES:
                raise ExampleError(f'"{match["name"]}" is not one of {ATTRIBUTES}')
            attribute = (match["name"], len(words), len(words) + len(original))
        else:
            changes.append((len(words), len(words) + len(original), match["new"]))
            if not original and marked[position : position + 1] == " ":
                position += 1
        words += original
    words += marked[position:]
    if not words or any(begin == len(words) for begin, _, _ in changes):
        raise ExampleError("an insertion must come before a word")
    return words, changes, attribute


def _occurrences(words: str, text: str, flags: int = 0) -> list[int]:
    before = r"(?<![^\W_])" if words[0].isalnum() else ""
    after = r"(?![^\W_])" if words[-1].isalnum() else ""
    return [match.start() for match in re.finditer(before + re.escape(words) + after, text, flags)]


def _edit(turn: Turn, start: int, end: int, new: str) -> Edit:
    if not new:
        return Edit(start, end)
    supplied = next((words for words in SUPPLIED_WORDS if words.lower() == new.lower()), None)
    if supplied:
        return Edit(start, end, supplied=supplied)
    own = _occurrences(new, turn.text, re.IGNORECASE)
    earlier = [at - len(turn.before) - 1 for at in _occurrences(new, turn.before, re.IGNORECASE)]
    nearest_first = [at for at in reversed(own) if at < start] + earlier[::-1] + [at for at in own if at > start]
    if not nearest_first:
        raise ExampleError(f'"{new}" is neither one of {SUPPLIED_WORDS} nor in the two turns')
    return Edit(start, end, borrowed=(nearest_first[0], nearest_first[0] + len(new)))


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            yield f"{path.name}:{number}", line.rstrip()


def read_turns(path: Path, faults: list[str]) -> list[Turn]:
    turns: list[Turn] = []
    for place, line in numbered_lines(path):
        mark, rest = line[:2], line[2:]
        try:
            if line in SETTINGS:
                turns.append(Turn(line, "", ""))
            elif turns and mark == "< " and not turns[-1].text:
                turns[-1].before = rest.replace("⏎", "\n")
            elif turns and mark == "> " and not turns[-1].text:
                turns[-1].text = rest.replace("⏎", "\n")
            elif turns and mark == "= ":
                add_memory(turns[-1], rest)
            elif turns and mark == "? ":
                turns[-1].candidates.append(_sentence(rest))
            else:
                raise ExampleError("a block is a setting, at most one <, one >, and any number of = and ?")
        except ExampleError as error:
            faults.append(f"{place}: {error}")
    return turns


def read_pairs(path: Path, faults: list[str]) -> list[Pair]:
    """Reads a file of pairs or of support, which have one shape."""
    pairs: list[Pair] = []
    first = None
    for place, line in numbered_lines(path):
        label, _, text = line.partition(" | ")
        if text and label in ("earlier", "said"):
            first = text
        elif text and first and label in [*RELATIONS, "yes", "no"]:
            pairs.append(Pair(first, text, label))
        else:
            faults.append(f"{place}: expected LABEL | text, after an earlier or said line")
    return pairs


def _sentence(line: str) -> Sentence:
    label, _, text = line.partition(" | ")
    if not text or label not in FITNESSES:
        raise ExampleError(f"expected one of {FITNESSES} | text")
    return Sentence(text.replace("⏎", "\n"), label)


def read_sentences(path: Path, faults: list[str]) -> list[Sentence]:
    sentences = []
    for place, line in numbered_lines(path):
        try:
            sentences.append(_sentence(line))
        except ExampleError as error:
            faults.append(f"{place}: {error}")
    return sentences
