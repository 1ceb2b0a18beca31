"""Reads proposals, and pairs each with replies that accept an option of it, refuse it, or pass it by."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .examples import Memory, Turn, numbered_lines

MARK = re.compile(r"\{(?:([1-3]) )?([^{}]+)\}")
LETTERED = re.compile(r"(?:^|[\s(*])[Bb][.):]|[Oo]ption B\b")
NUMBERED = re.compile(r"(?:^|[\s(*])2[.):]\D|[Oo]ption 2\b")
ORDINALS = ["first", "second", "third"]
TOPIC = 0
# Turns that follow an assistant's and decide nothing.
UNRELATED_DRAWS, LONGEST_REPLY = 1100, 120


@dataclass
class Proposal:
    text: str
    # The topic and each option, by their numbers.
    marks: dict[int, tuple[int, int]]
    replies: list[tuple[str, int]] = field(default_factory=list)

    def turn(self, reply: str, accepted: int) -> Turn:
        kinds = {TOPIC: "open_question", **({accepted: "decision"} if accepted else {})}
        found = [
            Memory(*self.marks[key], kind, 2, "stable", ["work"]) for key, kind in kinds.items() if key in self.marks
        ]
        return Turn("proposal", reply, self.text, found)


def read_proposals(path: Path, faults: list[str]) -> list[Proposal]:
    proposals: list[Proposal] = []
    for place, line in numbered_lines(path):
        option, _, reply = line.partition(" | ")
        if line.startswith("> "):
            proposals.append(_unmark(line[2:].replace("⏎", "\n")))
        elif proposals and reply and option.isdigit() and int(option) in {0, *proposals[-1].marks}:
            proposals[-1].replies.append((reply, int(option)))
        else:
            faults.append(f"{place}: expected > and a proposal, or the number of one of its options | a reply")
    return proposals


def _unmark(marked: str) -> Proposal:
    proposal, position = Proposal("", {}), 0
    for match in MARK.finditer(marked):
        proposal.text += marked[position : match.start()]
        proposal.marks[int(match[1] or TOPIC)] = (len(proposal.text), len(proposal.text) + len(match[2]))
        proposal.text += match[2]
        position = match.end()
    proposal.text += marked[position:]
    return proposal


def draw_turns(proposals: list[Proposal], bare_replies: Path, turns: list[Turn], chance: random.Random) -> list[Turn]:
    bare: dict[str, list[str]] = defaultdict(list)
    for _, line in numbered_lines(bare_replies):
        label, _, wordings = line.partition(" | ")
        bare[label] += wordings.split("; ")
    short = [turn for turn in turns if turn.setting == "assistant" and len(turn.text) <= LONGEST_REPLY]
    bare["other"] = [turn.text for turn in short if not turn.before]

    accepted = {turn.text for turn in turns if turn.setting == "proposal"}
    undecided = [
        Turn("proposal", turn.text, turn.before)
        for turn in short
        if turn.before and turn.before not in accepted and all(memory.kind != "decision" for memory in turn.memories)
    ]
    return [
        proposal.turn(reply, option)
        for proposal in proposals
        for reply, option in [*proposal.replies, *_bare_replies(proposal, bare, chance)]
    ] + chance.sample(undecided, UNRELATED_DRAWS)


def _bare_replies(proposal: Proposal, bare: dict[str, list[str]], chance: random.Random) -> Iterator[tuple[str, int]]:
    options = sorted(set(proposal.marks) - {TOPIC})
    if len(options) < 2:
        yield chance.choice(bare["yes"]), len(options)
    if options and chance.random() < 0.6:
        yield chance.choice(bare[chance.choice(["no", "other"])]), 0
    for option in options if len(options) > 1 else []:
        names = [chance.choice(bare["ordinal"]).replace("#", ORDINALS[option - 1])]
        if len(options) == 2 and chance.random() < 0.2:
            names = [["the former", "the latter"][option - 1]]
        if LETTERED.search(proposal.text):
            names.append(chance.choice(bare["label"]).replace("#", chance.choice(["abc", "ABC"])[option - 1]))
        elif NUMBERED.search(proposal.text):
            names.append(chance.choice(bare["label"]).replace("#", str(option)))
        yield from ((name, option) for name in names)
