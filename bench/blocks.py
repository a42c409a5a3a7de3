"""Times the audit of a block of GPT-2's size, beside the same audit in PyTorch.

    python bench/blocks.py ./basislab [--gated]

It needs GNU time. The block is generated. Its rows are correlated and long-tailed, and its units are on for about a
seventh of them. Both programs use one thread. PyTorch's time leaves out starting Python and reading the file,
and ours does not.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from timing import run

INPUTS, UNITS, ROWS = 768, 3072, 10_000
# These are the audit's own sizes.
GAUSSIANS, RATIO, JUDGED, CONTROL_UNITS, NEAREST = 4, 1.5, 2048, 256, 6
BINS, TAIL_POINTS, LEAST_TAIL_SHARE, RIDGE = 96, 24, 1e-3, 1e-10
# Rates are tried from 0.01 to 30 over the deviation of z, two for each factor of RATIO.
RATES = 0.01 * RATIO ** (torch.arange(40, dtype=torch.float64) / 2)
# So many units are taken at once, which keeps their rows in the cache.
PANEL = 64

Activation = Callable[[Tensor], Tensor]


def generate(is_gated: bool) -> dict[str, Tensor]:
    torch.manual_seed(0)
    factors = torch.distributions.StudentT(torch.tensor(6.0)).sample((ROWS, INPUTS)) * torch.arange(1, INPUTS + 1) ** -0.5
    block = {"inputs": factors @ torch.randn(INPUTS, INPUTS), "norm.weight": torch.ones(INPUTS), "norm.bias": torch.zeros(INPUTS)}
    for name in ("gate", "up") if is_gated else ("up",):
        block[f"{name}.weight"] = torch.randn(UNITS, INPUTS) / INPUTS**0.5
        block[f"{name}.bias"] = 0.4 * torch.randn(UNITS) - 1.1
    return block | {"down.weight": torch.randn(INPUTS, UNITS) / UNITS**0.5}


@dataclass
class Gaussians:
    """constant + Σ heights·exp(rates·(z − origin)), with a row for each unit."""

    constant: Tensor
    heights: Tensor
    rates: Tensor
    origin: Tensor

    def at(self, z: Tensor, up: Tensor | None) -> Tensor:
        shifted = z - self.origin
        values = self.constant.expand_as(z).clone()
        for j in range(self.heights.shape[1]):
            values.addcmul_(self.heights[:, j, None], (shifted * self.rates[:, j, None]).exp_())
        return values if up is None else values.mul_(up)


def binned(z: Tensor, up: Tensor | None, with_tail: bool) -> tuple[Tensor, Tensor]:
    """Return the points at which each unit is fitted, and their weights."""
    low, high = z.amin(1, keepdim=True), z.amax(1, keepdim=True)
    cells = ((z - low) * ((BINS - 1) / (high - low))).long()
    row_weights = torch.ones_like(z) if up is None else up * up
    weights = torch.zeros(len(z), BINS).scatter_add_(1, cells, row_weights)
    sums = torch.zeros(len(z), BINS).scatter_add_(1, cells, z if up is None else z * row_weights)
    points = torch.where(weights > 0, sums / weights, low)
    weights /= weights.sum(1, keepdim=True)
    if with_tail:
        largest = z.topk(11).values
        stretch = 4 * (largest[:, :-1].mean(1, keepdim=True) - largest[:, -1:])
        excess = (LEAST_TAIL_SHARE**-0.25 - 1) * torch.linspace(0, 1, TAIL_POINTS + 1) ** 2
        tail = -((1 + excess) ** -4).diff() / z.shape[1]
        points = torch.cat([points, high + stretch * excess[1:]], 1)
        weights = torch.cat([weights, tail.expand(len(z), -1)], 1)
    return points.double(), weights.double()


def fit_gaussians(z: Tensor, up: Tensor | None, activation: Activation, with_tail: bool) -> list[Gaussians]:
    points, weights = binned(z, up, with_tail)
    weights /= weights.sum(1, keepdim=True)
    origin = points.amax(1, keepdim=True)
    rates = RATES / z.std(1, keepdim=True)
    basis = (rates[:, :, None] * (points - origin)[:, None]).clamp_min_(-150).exp_()
    target = activation(points)
    mean = (weights * target).sum(1, keepdim=True)
    weighted = basis * weights[:, None]
    means = weighted.sum(2)
    products = weighted @ basis.mT
    gram = products - means[:, :, None] * means[:, None] + RIDGE * products.diagonal(dim1=1, dim2=2).diag_embed()
    covariances = (weighted @ (target - mean)[:, :, None])[..., 0]

    fits = []
    units = torch.arange(len(z))
    for count in range(1, GAUSSIANS + 1):
        runs = torch.arange(len(RATES) - 2 * (count - 1))[:, None] + 2 * torch.arange(count)
        heights = torch.linalg.solve_ex(gram[:, runs[:, :, None], runs[:, None]], covariances[:, runs]).result
        best = (heights * covariances[:, runs]).sum(2).nan_to_num(0, 0, 0).argmax(1)
        chosen = heights[units, best]
        constant = mean - (chosen * means.gather(1, runs[best])).sum(1, keepdim=True)
        fits.append(Gaussians(constant.float(), chosen.float(), rates.gather(1, runs[best]).float(), origin.float()))
    return fits


def fit_line(z: Tensor, up: Tensor | None, values: Tensor) -> Callable[[Tensor, Tensor | None], Tensor]:
    arguments = z[:, None] if up is None else torch.stack([z, up], 1)
    means = arguments.mean(2, keepdim=True)
    centred = arguments - means
    slopes = torch.linalg.solve(centred @ centred.mT, centred @ values[:, :, None])
    intercept = values.mean(1, keepdim=True) - (slopes * means).sum(1)
    return lambda z, up: intercept + slopes[:, 0] * z if up is None else intercept + slopes[:, 0] * z + slopes[:, 1] * up


def unit_errors(z: Tensor, up: Tensor | None, values: Tensor, activation: Activation) -> Tensor:
    """Return each unit's error with a line, and with 1, 2, … Gaussians."""
    stand_ins = [fit_line(z, up, values), *(fit.at for fit in fit_gaussians(z, up, activation, with_tail=False))]
    errors = torch.stack([(stand_in(z, up) - values).norm(dim=1) for stand_in in stand_ins], 1)
    return errors / (values.std(1, keepdim=True) * z.shape[1] ** 0.5)


def audit(block: dict[str, Tensor], activation: Activation) -> tuple[list[float], list[float]]:
    """Return the median errors of the units, and the share of the output that each replacement keeps."""
    x = functional.layer_norm(block["inputs"], (INPUTS,), block["norm.weight"], block["norm.bias"]).T
    names = ("gate", "up") if "gate.weight" in block else ("up",)
    arguments = [torch.addmm(block[f"{name}.bias"][:, None], block[f"{name}.weight"], x) for name in names]
    errors = []
    changes = torch.empty(2 + GAUSSIANS, UNITS, JUDGED)
    for first in range(0, UNITS, PANEL):
        z, *ups = (argument[first : first + PANEL] for argument in arguments)
        up = ups[0] if ups else None
        values = activation(z) if up is None else activation(z) * up
        errors.append(unit_errors(z, up, values, activation))
        _ = z.topk(NEAREST), (z > 0).sum(1)

        known = z[:, JUDGED:], None if up is None else up[:, JUDGED:]
        judged = z[:, :JUDGED], None if up is None else up[:, :JUDGED]
        replaced = [values[:, JUDGED:].mean(1, keepdim=True), fit_line(*known, values[:, JUDGED:])(*judged)]
        replaced += [fit.at(*judged) for fit in fit_gaussians(*known, activation, with_tail=True)]
        for step, stand_in in enumerate(replaced):
            changes[step, first : first + PANEL] = stand_in - values[:, :JUDGED]
    squares = torch.stack([(block["down.weight"] @ change).square().sum() for change in changes])

    z, *ups = ((2 * torch.rand(CONTROL_UNITS, INPUTS) - 1) / INPUTS**0.5 @ x[:, :JUDGED] for _ in names)
    unit_errors(z, ups[0] if ups else None, activation(z) * (ups[0] if ups else 1), activation)
    return torch.cat(errors).median(0).values.tolist(), (1 - squares / squares[0]).tolist()


def describe(name: str, seconds: float, errors: list[float], kept: list[float]) -> str:
    return f"| {name} | {seconds:.2f} | {' '.join(f'{e:.3f}' for e in errors)} | {' '.join(f'{k:.3f}' for k in kept[1:])} |"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("program")
    parser.add_argument("--gated", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    block = generate(options.gated)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "block.safetensors"
        save_file(block, path, {"activation": "silu" if options.gated else "gelu", "norm": "layer", "eps": "1e-5"})
        memory = Path(folder) / "kilobytes"
        ours = run("/usr/bin/time", "-f", "%M", "-o", memory, options.program, "audit", path, "--json", "--threads", 1)
        megabytes = int(memory.read_text()) / 1000
    start = time.process_time()
    errors, kept = audit(block, functional.silu if options.gated else functional.gelu)
    seconds = time.process_time() - start

    layer = json.loads(ours.output)["layers"][0]
    our_errors = [layer["summary"]["line_error"], *layer["summary"]["errors"]]
    print("| | CPU s | Median error: line, 1 to 4 Gaussians | Share kept |\n|---|---|---|---|")
    print(describe("Basis Lab", ours.cpu_seconds, our_errors, [step["kept"] for step in layer["cost"]["steps"]]))
    print(describe("PyTorch", seconds, errors, kept))
    print(f"\nBasis Lab took {megabytes:.0f} MB, and was {seconds / ours.cpu_seconds:.1f} times as fast.")


if __name__ == "__main__":
    main()
