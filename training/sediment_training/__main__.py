"""Trains the models, then calibrates and evaluates them as they ship. README.md describes the options."""

import argparse
import json
import random
import subprocess
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from . import comparer, proposals, selector
from .attributes import draw_pairs, read_topics
from .counterweights import draw_comparisons, draw_support
from .encoder import Encoder, frame
from .examples import Pair, Sentence, Turn, read_pairs, read_sentences, read_turns
from .fit import Sample, fit
from .frames import draw_turns, with_other_leads
from .garbling import draw_garbled
from .public import public_turns, read_labels
from .stories import read_stories

TRAINING = Path(__file__).resolve().parent.parent
EXAMPLES, WORK, ADAPTERS = TRAINING / "examples", TRAINING / ".cache", TRAINING.parent / "adapters"
TASKS = {"selector": selector, "comparer": comparer}
ONE_HELD_OUT_IN = 14
DRAWS_PER_TOPIC = 2
SENTENCES_FROM_TURNS = 2000
# News of a change is terse, and must not be lost for it.
SENTENCES_FROM_PAIRS, LONGEST_CHANGE = 1000, 70


@dataclass
class Examples:
    turns: list[Turn]
    sentences: list[Sentence]
    pairs: list[Pair]
    support: list[Pair]
    # Drawn pairs share their wordings, so none of them could test the rest.
    drawn: list[Pair]
    drawn_support: list[Pair]


def is_held_out(text: str) -> bool:
    """By the text alone, so that new examples move no old one, and a family of pairs stays together."""
    return zlib.crc32(text.encode()) % ONE_HELD_OUT_IN == 0


def read_examples(data: Path, seed: int, repeats: dict[str, int]) -> Examples:
    faults: list[str] = []
    chance = random.Random(seed)

    def files(folder: str) -> list[Path]:
        return [path for path in sorted(EXAMPLES.glob(f"{folder}/*.txt")) for _ in range(repeats.get(path.stem, 1))]

    turns = [turn for path in files("turns") for turn in read_turns(path, faults)]
    pairs, support = (
        [pair for path in files(folder) for pair in read_pairs(path, faults)] for folder in ("pairs", "support")
    )
    pairs += [pair for path in files("stories") for pair in read_stories(path, faults, chance)]
    sentences = [sentence for path in files("sentences") for sentence in read_sentences(path, faults)]
    offered = [one for path in files("proposals") for one in proposals.read_proposals(path, faults)]
    topics, pools = read_topics(EXAMPLES / "attributes", faults)
    if faults:
        raise SystemExit("\n".join(faults))
    public = public_turns(data)
    turns += [turn for path in sorted(EXAMPLES.glob("public/*.jsonl")) for turn in read_labels(path, public)]

    turns += proposals.draw_turns(offered, EXAMPLES / "bare-replies.txt", turns, chance)
    trained = [turn for turn in turns if turn.setting != "proposal" and not is_held_out(turn.text)]
    topics = [topic for topic in topics for _ in range(repeats.get(topic.file, 1))]
    drawn = draw_pairs(topics, pools, DRAWS_PER_TOPIC, seed)
    drawn += draw_comparisons([pair for pair in pairs if not is_held_out(pair.first)], trained, chance)
    drawn_support = list(draw_support(trained, chance))
    changes = [pair for pair in pairs if pair.label == "replaces" and len(pair.second) < LONGEST_CHANGE]
    sentences += chance.sample([one for turn in trained for one in selector.sentences_of(turn)], SENTENCES_FROM_TURNS)
    sentences += [Sentence(pair.second, "keep") for pair in chance.sample(changes, SENTENCES_FROM_PAIRS)]
    sentences += [one for turn in trained for one in turn.candidates]
    sentences += draw_garbled(trained, chance)
    framed = draw_turns(EXAMPLES / "frames.txt", trained, chance)
    held_out = [turn for turn in turns if is_held_out(turn.text)]
    varied = with_other_leads([turn for turn in turns + framed if not is_held_out(turn.text)], chance)
    return Examples(varied + held_out, sentences, pairs, support, drawn, drawn_support)


def model_inputs(**examples: list[Any]) -> Any:
    given = json.dumps({name: [asdict(example) for example in found] for name, found in examples.items()})
    command = ["npx", "tsx", "model-inputs.ts"]
    return json.loads(
        subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, cwd=TRAINING, check=True).stdout
    )


def split(examples: Examples) -> tuple[dict[str, list[Sample]], dict[str, list[Any]]]:
    """What each model trains on, and what calibrate.ts scores them with."""
    turns, sentences, pairs = examples.turns, examples.sentences, examples.pairs + examples.drawn
    support = examples.support + examples.drawn_support
    inputs = model_inputs(turns=turns, sentences=sentences, pairs=pairs, support=support)
    samples: dict[str, list[Sample]] = {name: [] for name in TASKS}
    held_out: dict[str, dict[Any, Any]] = {"turns": {}, "pairs": {}}

    for turn, windows in zip(turns, inputs["turns"], strict=True):
        if is_held_out(turn.text):
            held_out["turns"][turn.before, turn.text] = asdict(turn)
        else:
            samples["selector"] += selector.samples_of(turn, windows)
    for sentence, words in zip(sentences, inputs["sentences"], strict=True):
        samples["selector"].append(Sample(frame(**words), sentence.label))
    drawn = {id(pair) for pair in examples.drawn + examples.drawn_support}
    for pair, words in zip(pairs + support, inputs["pairs"] + inputs["support"], strict=True):
        if is_held_out(pair.first) and id(pair) not in drawn:
            held_out["pairs"][pair.first, pair.second] = {**words, "label": pair.label}
        else:
            samples["comparer"].append(Sample(frame(**words), pair.label))
    return samples, {name: list(found.values()) for name, found in held_out.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="training/run", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--train", nargs="*", choices=list(TASKS), default=list(TASKS), help="none only calibrates")
    parser.add_argument("--epochs", type=float, default=3)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--further", action="store_true", help="start from the adapters that are there")
    parser.add_argument("--retain", type=float, default=0, help="with --further, the share of the old adapter to keep")
    parser.add_argument("--misses", action="store_true", help="print the held-out examples that go wrong")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other pairs")
    parser.add_argument("--focus", nargs="*", default=[], help="files of new examples, which a short run must see")
    parser.add_argument("--sights", type=float, default=3, help="how often a run sees each example in those")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--bfloat16", action="store_true", help="faster where the processor has it, else far slower")
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)
    for folder in (WORK, ADAPTERS):
        folder.mkdir(exist_ok=True)

    repeats = dict.fromkeys(options.focus, round(options.sights / options.epochs))
    samples, held_out = split(read_examples(options.data, options.seed, repeats))
    for name in options.train:
        print(f"Training the {name} on {len(samples[name])} samples")
        task = TASKS[name]
        model = Encoder(task.HEADS, name == "comparer", torch.bfloat16 if options.bfloat16 else torch.float32)
        adapter = ADAPTERS / f"{name}.safetensors"
        if options.further:
            model.load(adapter)
        fit(model, samples[name], task.loss_of, options.epochs, options.rate, WORK)
        if options.further:
            model.load(adapter, options.retain)
        model.save(adapter)

    (WORK / "held-out.json").write_text(json.dumps(held_out))
    flags = ["--misses"] if options.misses else []
    subprocess.run(["npx", "tsx", "calibrate.ts", WORK / "held-out.json", *flags], cwd=TRAINING, check=True)


main()
