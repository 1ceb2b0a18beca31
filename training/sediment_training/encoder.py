"""The frozen DeBERTa base with a low-rank adapter, and one linear head for each thing that is asked of a word."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from tokenizers import CompiledTokenizer, Tokenizer
from torch import Tensor, nn
from torch.nn import functional

# src/models/local/catalog.ts has the same base, vocabulary and reach.
BASE = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
REVISION = "262ae02f29173eec1c250f90804dc7edc677dcff"
LAYERS, HEADS, WIDTH, EPSILON = 12, 6, 384, 1e-7
PADDING, START, END = 0, 1, 2
VOCABULARY, REACH = 64_000, 64
MARKS = "embeddings.token_type_embeddings.weight"
RANK = 24
PIECES_PER_WORD = 6
ADAPTED = [
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]


@cache
def _tokenizer() -> CompiledTokenizer:
    """The same changes to the base's tokenizer as in src/models/local/inference/tokenizer.ts."""
    definition = json.loads(Path(hf_hub_download(BASE, "tokenizer.json", revision=REVISION)).read_bytes())
    del definition["model"]["vocab"][VOCABULARY:]
    definition["added_tokens"] = []
    definition["normalizer"] = {"type": "Replace", "pattern": {"String": "\n"}, "content": "¶ "}
    definition["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    return Tokenizer.from_str(json.dumps(definition)).compile()


@cache
def _pieces(word: str) -> list[int]:
    return list(_tokenizer().encode(word, add_special_tokens=False).ids[:PIECES_PER_WORD])


class Framed(NamedTuple):
    ids: list[int]
    # 1 for a piece of a marked word.
    types: list[int]
    # For each word, the place of its last piece.
    places: list[int]


def frame(first: list[str], second: list[str], marks: Sequence[bool] = ()) -> Framed:
    framed = Framed([START], [0], [])
    for words in (first, second):
        for word in words:
            framed.ids.extend(_pieces(word))
            framed.types.extend([int(bool(marks) and marks[len(framed.places)])] * len(_pieces(word)))
            framed.places.append(len(framed.ids) - 1)
        framed.ids.append(END)
        framed.types.append(0)
    return framed


class Encoder(nn.Module):
    """Its parameters are the adapter: low-rank updates, biases, layer norms and heads, under the base's names."""

    def __init__(self, heads: dict[str, int], reads_marks: bool, precision: torch.dtype) -> None:
        super().__init__()
        stored = load_file(hf_hub_download(BASE, "model.safetensors", revision=REVISION))
        self.base = {name.removeprefix("deberta."): tensor.float() for name, tensor in stored.items()}
        self.heads = heads
        self.precision = precision
        self.positions = [self._project_positions(f"encoder.layer.{index}") for index in range(LAYERS)]
        self.adapter: dict[str, nn.Parameter] = {}
        for name, tensor in self.base.items():
            if name.startswith("encoder.layer.") and tensor.dim() == 1:
                self._add(name, tensor.clone())
            elif name.removesuffix(".weight").endswith(tuple(ADAPTED)):
                outputs, inputs = tensor.shape
                self._add(f"{name}.down", torch.randn(RANK, inputs) / inputs**0.5)
                self._add(f"{name}.up", torch.zeros(outputs, RANK))
                self.base[name] = tensor.to(precision)
        if reads_marks:
            self._add(MARKS, torch.zeros(2, WIDTH))
        for name, size in heads.items():
            self._add(f"heads.{name}.weight", torch.randn(size, WIDTH) * 0.01)
            self._add(f"heads.{name}.bias", torch.zeros(size))

    def _project_positions(self, layer: str) -> list[Tensor]:
        """A query and a key for each distance between two tokens. They come from the base, and are not trained."""
        table = self.base["encoder.rel_embeddings.weight"]
        rows = table[len(table) // 2 - REACH : len(table) // 2 + REACH + 1]
        weight, bias = self.base["encoder.LayerNorm.weight"], self.base["encoder.LayerNorm.bias"]
        rows = functional.layer_norm(rows, [WIDTH], weight, bias, EPSILON)
        return [
            functional.linear(rows, self.base[f"{layer}.{name}.weight"], self.base[f"{layer}.{name}.bias"])
            .view(len(rows), HEADS, -1)
            .permute(1, 2, 0)
            .contiguous()
            for name in ADAPTED[:2]
        ]

    def _add(self, name: str, tensor: Tensor) -> None:
        self.adapter[name] = nn.Parameter(tensor)
        self.register_parameter(name.replace(".", "_"), self.adapter[name])

    def _dense(self, name: str, states: Tensor) -> Tensor:
        bias, down, up = (
            self.adapter[f"{name}.{part}"].to(self.precision) for part in ("bias", "weight.down", "weight.up")
        )
        states = states.to(self.precision)
        return functional.linear(states, self.base[f"{name}.weight"], bias).addmm_(states @ down.T, up.T)

    def _normalise(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self.adapter.get(key, self.base[key]) for key in (f"{name}.weight", f"{name}.bias"))
        return functional.layer_norm(states, [WIDTH], weight, bias, EPSILON)

    def _attend(
        self, layer: str, states: Tensor, positions: list[Tensor], distances: Tensor, padding: Tensor
    ) -> Tensor:
        """Disentangled attention: content to content, content to position, and position to content."""
        _, count, _, length = padding.shape
        states = states.to(self.precision)
        query, key, value = (
            self._dense(f"{layer}.{name}", states)
            .view(count, length, HEADS, -1)
            .permute(2, 0, 1, 3)
            .to(torch.float32, memory_format=torch.contiguous_format, copy=True)
            for name in ADAPTED[:3]
        )

        def by_distance(content: Tensor, table: Tensor, places: Tensor) -> Tensor:
            scores = (content.flatten(1, 2) @ table).view(HEADS, count, length, -1)
            return scores.gather(3, places.expand(HEADS, count, -1, -1))

        scores = query @ key.mT + by_distance(query, positions[1], distances)
        scores = scores + by_distance(key, positions[0], distances.T).mT
        weights = padding.add(scores, alpha=(3 * WIDTH / HEADS) ** -0.5).softmax(3)
        return (weights @ value).permute(1, 2, 0, 3).reshape(-1, WIDTH)

    def forward(self, inputs: list[Framed]) -> list[dict[str, Tensor]]:
        """For each framed input, every head's row for every word."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row.ids) for row in inputs], True, PADDING)
        types = nn.utils.rnn.pad_sequence([torch.tensor(row.types) for row in inputs], True)
        count, length = ids.shape
        embedded = self.base["embeddings.word_embeddings.weight"][ids]
        if MARKS in self.adapter:
            embedded = embedded + self.adapter[MARKS][types]
        states = self._normalise("embeddings.LayerNorm", embedded).view(-1, WIDTH)
        states = functional.dropout(states, 0.05, self.training)
        padding = torch.where(ids == PADDING, -1e4, 0.0)[None, :, None, :]
        reach = min(length - 1, REACH)
        distances = (torch.arange(length)[:, None] - torch.arange(length)).clamp(-reach, reach) + reach
        for index, layer in enumerate(f"encoder.layer.{index}" for index in range(LAYERS)):
            positions = [table[..., REACH - reach : REACH + reach + 1] for table in self.positions[index]]
            attended = self._attend(layer, states, positions, distances, padding)
            attended = self._dense(f"{layer}.attention.output.dense", attended)
            states = self._normalise(f"{layer}.attention.output.LayerNorm", attended + states)
            expanded = functional.gelu(self._dense(f"{layer}.intermediate.dense", states))
            contracted = self._dense(f"{layer}.output.dense", expanded)
            states = self._normalise(f"{layer}.output.LayerNorm", contracted + states)

        weight, bias = (
            torch.cat([self.adapter[f"heads.{name}.{part}"] for name in self.heads]) for part in ("weight", "bias")
        )
        scores = functional.linear(states, weight, bias).view(count, length, -1)
        return [
            dict(zip(self.heads, rows[row.places].split(list(self.heads.values()), dim=1), strict=True))
            for rows, row in zip(scores.unbind(), inputs, strict=True)
        ]

    def save(self, path: Path) -> None:
        save_file({name: tensor.detach().half() for name, tensor in self.adapter.items()}, path)

    def load(self, path: Path, share: float = 1) -> None:
        """With a share under 1, the stored adapter is averaged with this one."""
        for name, tensor in load_file(path).items():
            self.adapter[name].data.lerp_(tensor.float(), share)
