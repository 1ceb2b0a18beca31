"""Reports the lines of example files that break a rule of form, and counts the rest."""

import random
import sys
from collections import Counter
from pathlib import Path

from .attributes import read_topics
from .examples import read_pairs, read_sentences, read_turns
from .proposals import read_proposals
from .stories import read_stories


def main(paths: list[Path]) -> int:
    faults: list[str] = []
    for path in paths:
        if path.resolve().parent.name == "turns":
            turns = read_turns(path, faults)
            kinds = Counter(memory.kind for turn in turns for memory in turn.memories)
            empty = sum(not turn.memories for turn in turns)
            print(f"{path.name}: {len(turns)} turns, {empty} with no memory, {dict(kinds)}")
        elif path.resolve().parent.name == "proposals":
            print(f"{path.name}: {len(read_proposals(path, faults))} proposals")
        elif path.resolve().parent.name == "stories":
            print(f"{path.name}: {dict(Counter(pair.label for pair in read_stories(path, faults, random.Random())))}")
        elif path.resolve().parent.name == "attributes":
            print(f"{path.parent}: {len(read_topics(path.parent, faults)[0])} topics")
        elif path.resolve().parent.name == "sentences":
            print(f"{path.name}: {dict(Counter(sentence.label for sentence in read_sentences(path, faults)))}")
        else:
            print(f"{path.name}: {dict(Counter(pair.label for pair in read_pairs(path, faults)))}")
    print("\n".join(faults) or "No faults.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
