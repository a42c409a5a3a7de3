"""Train a small character transformer on Newton's Opticks, and capture its second MLP block for the home page.

    python bench/examples/opticks.py [--weights FILE]

It writes experiments/examples/networks/opticks.safetensors. The trained weights are read from FILE if it exists, and are
otherwise saved there. To rebuild the model from them, import this file and call `load(FILE)`.
It needs PyTorch, and Go, which ships the text. Training takes about two minutes on one thread.
"""

import argparse
import re
import runpy
import subprocess
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

REPOSITORY = Path(__file__).resolve().parents[2]
OUTPUT = REPOSITORY / "experiments/examples/networks/opticks.safetensors"

WIDTH = 64
UNITS = 256
HEADS = 4
BLOCKS = 2
CONTEXT = 64  # characters

STEPS = 4000
BATCH = 32  # windows
PEAK_RATE = 6e-3
WEIGHT_DECAY = 0.1
HELD_OUT_SHARE = 0.1  # the end of the book

CAPTURED_WINDOWS = 60  # 3,840 characters, which keep the file under 700 KB
LABEL_CONTEXT = 18  # characters before the labelled one


@dataclass
class Corpus:
    """The book as indices into its alphabet."""

    alphabet: str
    training: Tensor
    held_out: Tensor

    def decode(self, codes: Tensor) -> str:
        return "".join(self.alphabet[code] for code in codes.tolist())


def read_corpus() -> Corpus:
    go_root = subprocess.run(["go", "env", "GOROOT"], check=True, capture_output=True, text=True).stdout.strip()
    text = Path(go_root, "src/testdata/Isaac.Newton-Opticks.txt").read_text(encoding="utf-8")
    text = text[text.index("OPTICKS:") :]  # The transcribers' credit comes before the title.
    text = text.replace("_", "")  # They mark italics so.
    text = re.sub(" +", " ", text)  # Tables are aligned with spaces.
    alphabet = "".join(sorted(set(text)))
    code_of = {character: code for code, character in enumerate(alphabet)}
    codes = torch.tensor([code_of[character] for character in text])
    split = round((1 - HELD_OUT_SHARE) * len(codes))
    return Corpus(alphabet, codes[:split], codes[split:])


class Block(nn.Module):
    """Causal self-attention and then an MLP, each after a LayerNorm and with a skip connection."""

    def __init__(self) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(WIDTH)
        self.query_key_value = nn.Linear(WIDTH, 3 * WIDTH)
        self.attention_output = nn.Linear(WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.up = nn.Linear(WIDTH, UNITS)
        self.down = nn.Linear(UNITS, WIDTH)

    def attend(self, x: Tensor) -> Tensor:
        projections = self.query_key_value(x).unflatten(-1, (3, HEADS, WIDTH // HEADS))
        query, key, value = projections.permute(2, 0, 3, 1, 4)  # each is windows × heads × positions × features
        mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        return self.attention_output(mixed.transpose(1, 2).flatten(2))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.attend(self.attention_norm(x))
        return x + self.down(functional.gelu(self.up(self.norm(x))))


class Transformer(nn.Module):
    """Maps windows of characters to the logits of each one's successor."""

    def __init__(self, alphabet_size: int) -> None:
        super().__init__()
        self.characters = nn.Embedding(alphabet_size, WIDTH)
        self.positions = nn.Embedding(CONTEXT, WIDTH)
        self.blocks = nn.Sequential(*(Block() for _ in range(BLOCKS)))
        self.norm = nn.LayerNorm(WIDTH)
        self.head = nn.Linear(WIDTH, alphabet_size)
        for embedding in (self.characters, self.positions):
            nn.init.normal_(embedding.weight, std=WIDTH**-0.5)

    def forward(self, windows: Tensor) -> Tensor:
        x = self.characters(windows) + self.positions.weight[: windows.shape[1]]
        return self.head(self.norm(self.blocks(x)))


def windows_at(codes: Tensor, starts: Tensor) -> Tensor:
    return codes[starts[:, None] + torch.arange(CONTEXT)]


def loss_at(model: Transformer, codes: Tensor, starts: Tensor) -> Tensor:
    """The cross-entropy of the next character, in nats."""
    logits = model(windows_at(codes, starts))
    return functional.cross_entropy(logits.flatten(0, 1), windows_at(codes, starts + 1).flatten())


def train(corpus: Corpus) -> Transformer:
    torch.manual_seed(0)
    model = Transformer(len(corpus.alphabet))
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, total_steps=STEPS, pct_start=0.1)
    for _ in range(STEPS):
        starts = torch.randint(len(corpus.training) - CONTEXT, (BATCH,))
        optimiser.zero_grad()
        loss_at(model, corpus.training, starts).backward()
        optimiser.step()
        schedule.step()
    return model.eval()


def load(weights: Path | str) -> Transformer:
    state = torch.load(weights)
    model = Transformer(len(state["characters.weight"]))
    model.load_state_dict(state)
    return model.eval()


def captured_starts(corpus: Corpus) -> Tensor:
    """Where the captured windows start, evenly over the held-out text."""
    return torch.linspace(0, len(corpus.held_out) - CONTEXT - 1, CAPTURED_WINDOWS).long()


def labels_of(window: str) -> list[str]:
    """Each character in brackets, after the end of what the model has seen before it: `the Rays of Li[g]`."""
    shown = window.replace("\n", "↵")
    return [f"{shown[max(i - LABEL_CONTEXT, 0) : i]}[{character}]" for i, character in enumerate(shown)]


def capture(model: Transformer, corpus: Corpus) -> None:
    capture_block = runpy.run_path(str(REPOSITORY / "models/block/capture.py"))["capture_block"]
    windows = windows_at(corpus.held_out, captured_starts(corpus))
    labels = [labels_of(corpus.decode(window)) for window in windows]
    block = model.blocks[-1]
    capture_block(model, windows, OUTPUT, norm=block.norm, up=block.up, down=block.down, labels=labels, dtype=torch.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--weights", type=Path)
    weights = parser.parse_args().weights
    torch.set_num_threads(1)
    corpus = read_corpus()
    if weights and weights.exists():
        model = load(weights)
    else:
        model = train(corpus)
        if weights:
            torch.save(model.state_dict(), weights)
    with torch.no_grad():
        loss = loss_at(model, corpus.held_out, torch.arange(0, len(corpus.held_out) - CONTEXT, CONTEXT))
    print(f"held-out loss: {loss:.3f} nats a character")
    capture(model, corpus)


if __name__ == "__main__":
    main()
