"""What the selector is asked of each word, and how far its answers are from the labels."""

import re
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .encoder import frame
from .examples import ATTRIBUTES, FITNESSES, FLAGS, KINDS, PERMANENCES, SUPPLIED_WORDS, Memory, Sentence, Turn
from .fit import Sample

POINTER_WIDTH = 32
# A turn has many things to get right, and a sentence has one.
SENTENCE_WEIGHT = 3
# Labellers disagree on what to keep, and a selector that is sure of everything is thrown by a small change.
SMOOTHING = 0.01
HEADS = {
    # Whether the word is in a memory; and, if it is, whether it is the first, the last, or left out.
    "inside": 1,
    "opens": 1,
    "closes": 1,
    "dropped": 1,
    # What goes before it: nothing, one of the supplied words, or borrowed words.
    "insertion": len(SUPPLIED_WORDS) + 2,
    # A borrower's query is matched with each word's key: one half finds the first word, and one the last.
    "query": 2 * POINTER_WIDTH,
    "key": 2 * POINTER_WIDTH,
    "attribute": len(ATTRIBUTES) + 1,
    # These are averaged over a memory.
    "kind": len(KINDS),
    "permanence": len(PERMANENCES),
    "importance": 1,
    "flags": len(FLAGS),
    # This is averaged over a finished sentence, which is read by itself.
    "fitness": len(FITNESSES),
}
BORROWED = len(SUPPLIED_WORDS) + 1
# The product makes a phrase possessive when it takes the place of one of these.
POSSESSIVE = re.compile(
    r"(?:[Hh]is|[Ii]ts|[Tt]heir|Her) |her (?!(?:an?|the|my|to|in|on|at|for|from|with|since|every|last|up|and) )[a-z]"
)


@dataclass
class Labels:
    """One memory, by the places of its words in the window."""

    memory: Memory
    first: int
    last: int
    dropped: list[float]
    insertions: list[int]
    attributes: list[int]
    pointers: list[tuple[int, int, int]] = field(default_factory=list)


def _labels_of(memory: Memory, words: list[Any], lead: int) -> Labels | None:
    """Nothing if the memory, or what it borrows, lies outside the window."""

    def within(start: int, end: int, first: int = 1) -> list[int]:
        return [place for place in range(first, len(words)) if words[place][1] >= start and words[place][2] <= end]

    places = within(memory.start, memory.end, lead)
    if not places or words[places[0]][1] > memory.start or words[places[-1]][2] < memory.end - 1:
        return None
    first, count = places[0], len(places)
    labels = Labels(memory, first, places[-1], [0.0] * count, [0] * count, [0] * count)
    for edit in memory.edits:
        at = next((place for place in places if words[place][1] >= edit.start), None)
        source = within(*edit.borrowed) if edit.borrowed else []
        if at is None or (edit.borrowed and not source):
            return None
        for place in within(edit.start, edit.end, lead):
            labels.dropped[place - first] = 1.0
        if edit.supplied:
            labels.insertions[at - first] = 1 + SUPPLIED_WORDS.index(edit.supplied)
        elif source:
            labels.insertions[at - first] = BORROWED
            labels.pointers.append((at, source[0], source[-1]))
    if memory.attribute:
        for place in within(*memory.attribute[1:], lead):
            labels.attributes[place - first] = 1 + ATTRIBUTES.index(memory.attribute[0])
    return labels


def samples_of(turn: Turn, windows: list[Any]) -> list[Sample]:
    samples = []
    for window in windows:
        lead, words = window["lead"], window["words"]
        found = [_labels_of(memory, lead + words, len(lead)) for memory in turn.memories]
        framed = frame([word[0] for word in lead], [word[0] for word in words])
        samples.append(Sample(framed, (len(lead), [labels for labels in found if labels])))
    return samples


def completed(turn: Turn, memory: Memory) -> str:
    """A memory's words with its edits made."""
    text = turn.text[memory.start : memory.end]
    for edit in reversed(memory.edits):
        source = turn.text if not edit.borrowed or edit.borrowed[0] >= 0 else f"{turn.before}\n"
        new = source[slice(*edit.borrowed)] if edit.borrowed else edit.supplied or ""
        before, after = text[: edit.start - memory.start], text[edit.end - memory.start :]
        if edit.borrowed and POSSESSIVE.match(text, len(before)) and not new.endswith(("'s", "'")):
            new += "'s"
        article = "n" if new.endswith(" a") and after.lstrip().startswith(tuple("aeio")) else ""
        gaps = [" " if new and neighbour.isalnum() else "" for neighbour in (before[-1:], after[:1])]
        text = before + gaps[0] + new + article + (" " if edit.start == edit.end else gaps[1]) + after
    return re.sub(" {2,}", " ", text)


def sentences_of(turn: Turn) -> list[Sentence]:
    """Each memory is fit to keep. If it borrows words, it is unclear without them."""
    sentences = []
    for memory in turn.memories:
        if "reply" not in memory.flags:
            sentences.append(Sentence(completed(turn, memory), "keep"))
        if any(
            edit.borrowed and edit.end > edit.start and not memory.start <= edit.borrowed[0] < memory.end
            for edit in memory.edits
        ):
            sentences.append(Sentence(turn.text[memory.start : memory.end], "unclear"))
    return sentences


def _binary(scores: Tensor, truth: Tensor | list[float]) -> Tensor:
    return functional.binary_cross_entropy_with_logits(scores.flatten(), torch.as_tensor(truth), reduction="sum")


def _choice(scores: Tensor, truth: list[int]) -> Tensor:
    return functional.cross_entropy(scores, torch.tensor(truth), reduction="sum")


def loss_of(scores: dict[str, Tensor], target: tuple[int, list[Labels]] | str) -> Tensor:
    if isinstance(target, str):
        return SENTENCE_WEIGHT * _choice(scores["fitness"].mean(0, keepdim=True), [FITNESSES.index(target)])
    lead, memories = target
    inside = torch.full([len(scores["inside"])], SMOOTHING)
    loss = torch.zeros(())
    for labels in memories:
        span, memory = slice(labels.first, labels.last + 1), labels.memory
        inside[span] = 1 - SMOOTHING
        others = [0.0] * (labels.last - labels.first)
        mean = {
            name: scores[name][span].mean(0, keepdim=True) for name in ("kind", "permanence", "importance", "flags")
        }
        loss = (
            loss
            + _binary(scores["opens"][span], [1.0, *others])
            + _binary(scores["closes"][span], [*others, 1.0])
            + _binary(scores["dropped"][span], labels.dropped)
            + _choice(scores["insertion"][span], labels.insertions)
            + _choice(scores["attribute"][span], labels.attributes)
            + _choice(mean["kind"], [KINDS.index(memory.kind)])
            + 0.5 * _choice(mean["permanence"], [PERMANENCES.index(memory.permanence)])
            + 2 * _binary(mean["importance"], [(memory.importance - 1) / 2])
            + _binary(mean["flags"], [float(flag in memory.flags) for flag in FLAGS])
        )
        for borrower, *ends in labels.pointers:
            matches = (scores["key"] * scores["query"][borrower]).view(-1, 2, POINTER_WIDTH).sum(2).T
            loss = loss + 0.5 * _choice(matches / POINTER_WIDTH**0.5, ends)
    # A clause's words stand or fall together, so each counts for less than a choice of its own would.
    return loss + 0.35 * _binary(scores["inside"][lead:], inside[lead:])
