"""The frozen RoBERTa base with a low-rank adapter, and one linear head for each thing that is asked of a word."""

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

# Users download one base for three models. src/models/local/catalog.ts pins the same.
BASE = "deepset/tinyroberta-squad2"
REVISION = "12b287c9df677e28b07f0a023850dba68c997dbf"
LAYERS, HEADS, WIDTH, EPSILON = 6, 12, 768, 1e-5
START, PADDING, END = 0, 1, 2
FIRST_POSITION = 2
TOKEN_TYPES = "embeddings.token_type_embeddings.weight"
RANK = 16
PIECES_PER_WORD = 6
ADAPTED = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json", revision=REVISION)).compile()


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
    for words, closing in [(first, [END, END]), (second, [END])]:
        for word in words:
            framed.ids.extend(_pieces(word))
            framed.types.extend([int(bool(marks) and marks[len(framed.places)])] * len(_pieces(word)))
            framed.places.append(len(framed.ids) - 1)
        framed.ids.extend(closing)
        framed.types.extend([0] * len(closing))
    return framed


class Encoder(nn.Module):
    """Its parameters are the adapter: low-rank updates, biases, layer norms and heads, under the base's names."""

    def __init__(self, heads: dict[str, int], reads_marks: bool, precision: torch.dtype) -> None:
        super().__init__()
        stored = load_file(hf_hub_download(BASE, "model.safetensors", revision=REVISION))
        self.base = {name.removeprefix("roberta."): tensor for name, tensor in stored.items()}
        self.heads = heads
        self.precision = precision
        self.adapter: dict[str, nn.Parameter] = {}
        for name, tensor in self.base.items():
            if name.startswith("encoder.") and tensor.dim() == 1:
                self._add(name, tensor.clone())
            elif name.removesuffix(".weight").endswith(tuple(ADAPTED)):
                outputs, inputs = tensor.shape
                self._add(f"{name}.down", torch.randn(RANK, inputs) / inputs**0.5)
                self._add(f"{name}.up", torch.zeros(outputs, RANK))
                self.base[name] = tensor.to(precision)
        if reads_marks:
            self._add(TOKEN_TYPES, self.base[TOKEN_TYPES].repeat(2, 1))
        for name, size in heads.items():
            self._add(f"heads.{name}.weight", torch.randn(size, WIDTH) * 0.01)
            self._add(f"heads.{name}.bias", torch.zeros(size))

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

    def forward(self, inputs: list[Framed]) -> list[dict[str, Tensor]]:
        """For each framed input, every head's row for every word."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row.ids) for row in inputs], True, PADDING)
        types = nn.utils.rnn.pad_sequence([torch.tensor(row.types) for row in inputs], True)
        count, length = ids.shape
        embedded = (
            self.base["embeddings.word_embeddings.weight"][ids]
            + self.base["embeddings.position_embeddings.weight"][FIRST_POSITION : FIRST_POSITION + length]
            + self.adapter.get(TOKEN_TYPES, self.base[TOKEN_TYPES])[types]
        )
        states = self._normalise("embeddings.LayerNorm", embedded).view(-1, WIDTH)
        states = functional.dropout(states, 0.05, self.training)
        mask = (ids != PADDING)[:, None, None, :]
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            query, key, value = (
                self._dense(f"{layer}.{name}", states).float().view(count, length, HEADS, -1).transpose(1, 2)
                for name in ADAPTED[:3]
            )
            attended = functional.scaled_dot_product_attention(query, key, value, mask)
            attended = self._dense(f"{layer}.attention.output.dense", attended.transpose(1, 2).reshape(-1, WIDTH))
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
