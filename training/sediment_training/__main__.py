"""Trains the models, then calibrates and evaluates them as they ship. README.md describes the options."""

import argparse
import json
import random
import subprocess
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from . import comparer, selector
from .attributes import draw_pairs, read_topics
from .encoder import Encoder, frame
from .examples import Pair, Turn, read_pairs, read_turns
from .fit import Sample, fit
from .public import public_turns, read_labels

TRAINING = Path(__file__).resolve().parent.parent
EXAMPLES, WORK, ADAPTERS = TRAINING / "examples", TRAINING / ".cache", TRAINING.parent / "adapters"
MODELS = ["selector", "comparer"]
ONE_HELD_OUT_IN = 14
DRAWS_PER_TOPIC = 4
UNRELATED_PER_GROUP = 600
SIGHTS_OF_FOCUS = 4


def is_held_out(text: str) -> bool:
    """By the text alone, so that new examples move no old one, and a family of pairs stays together."""
    return zlib.crc32(text.encode()) % ONE_HELD_OUT_IN == 0


def unrelated_pairs(turns: list[Turn], seed: int) -> list[Pair]:
    """Two random memories of a kind, which coexist. Search nominates such pairs, and nobody would write one."""
    chance = random.Random(seed)
    groups: dict[tuple[bool, bool], list[str]] = {}
    for turn in turns:
        for memory in [] if is_held_out(turn.text) else turn.memories:
            if not memory.attribute and not memory.edits and "reply" not in memory.flags:
                group = groups.setdefault(("work" in memory.flags, memory.kind in ("fact", "event")), [])
                group.append(turn.text[memory.start : memory.end])
    drawn = [chance.sample(group, 2) for group in groups.values() for _ in range(UNRELATED_PER_GROUP)]
    return [Pair(first, second, "coexists") for first, second in drawn]


def read_examples(
    data: Path, seed: int, repeats: dict[str, int]
) -> tuple[list[Turn], list[Pair], list[Pair], list[Pair]]:
    faults: list[str] = []

    def files(folder: str) -> list[Path]:
        return [path for path in sorted(EXAMPLES.glob(f"{folder}/*.txt")) for _ in range(repeats.get(path.stem, 1))]

    turns = [turn for path in files("turns") for turn in read_turns(path, faults)]
    pairs, support = (
        [pair for path in files(folder) for pair in read_pairs(path, faults)] for folder in ("pairs", "support")
    )
    topics, pools = read_topics(EXAMPLES / "attributes", faults)
    if faults:
        raise SystemExit("\n".join(faults))
    public = public_turns(data)
    turns += [turn for path in sorted(EXAMPLES.glob("public/*.jsonl")) for turn in read_labels(path, public)]
    return turns, pairs, draw_pairs(topics, pools, DRAWS_PER_TOPIC, seed) + unrelated_pairs(turns, seed), support


def model_inputs(**examples: list[Any]) -> Any:
    given = json.dumps({name: [asdict(example) for example in found] for name, found in examples.items()})
    command = ["npx", "tsx", "model-inputs.ts"]
    return json.loads(
        subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, cwd=TRAINING, check=True).stdout
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="training/run", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--train", nargs="*", choices=MODELS, default=MODELS, help="none only calibrates")
    parser.add_argument("--epochs", type=float, default=3)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--further", action="store_true", help="start from the adapters that are there")
    parser.add_argument("--misses", action="store_true", help="print the held-out examples that go wrong")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other pairs")
    parser.add_argument("--focus", nargs="*", default=[], help="files of new examples, which a short run must see")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    for folder in (WORK, ADAPTERS):
        folder.mkdir(exist_ok=True)

    repeats = dict.fromkeys(options.focus, round(SIGHTS_OF_FOCUS / options.epochs))
    turns, pairs, drawn, support = read_examples(options.data, options.seed, repeats)
    inputs = model_inputs(turns=turns, pairs=pairs + drawn, support=support)
    compared = list(zip(pairs + drawn + support, inputs["pairs"] + inputs["support"], strict=True))
    # Drawn pairs share their wordings, so none of them could test the rest.
    held = (
        [is_held_out(pair.first) for pair in pairs]
        + [False] * len(drawn)
        + [is_held_out(pair.first) for pair in support]
    )
    samples = {
        "selector": [
            sample
            for turn, windows in zip(turns, inputs["turns"], strict=True)
            if not is_held_out(turn.text)
            for sample in selector.samples_of(turn, windows)
        ],
        "comparer": [
            Sample(frame(**words), pair.label) for (pair, words), out in zip(compared, held, strict=True) if not out
        ],
    }
    for name in options.train:
        print(f"Training the {name} on {len(samples[name])} samples")
        task = selector if name == "selector" else comparer
        model, adapter = Encoder(task.HEADS, reads_marks=name == "comparer"), ADAPTERS / f"{name}.safetensors"
        if options.further:
            model.load(adapter)
        fit(model, samples[name], task.loss_of, options.epochs, options.rate, WORK)
        model.save(adapter)

    held_out = {
        "turns": list({turn.text: asdict(turn) for turn in turns if is_held_out(turn.text)}.values()),
        "pairs": list(
            {
                (pair.first, pair.second): {**words, "label": pair.label}
                for (pair, words), out in zip(compared, held, strict=True)
                if out
            }.values()
        ),
    }
    (WORK / "held-out.json").write_text(json.dumps(held_out))
    flags = ["--misses"] if options.misses else []
    subprocess.run(["npx", "tsx", "calibrate.ts", WORK / "held-out.json", *flags], cwd=TRAINING, check=True)


main()
