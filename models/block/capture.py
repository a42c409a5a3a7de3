import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

Key = TypeVar("Key")


def capture_block(model: nn.Module, batch: Tensor | Mapping, path: str | Path, *, up: nn.Module, down: nn.Module,
                  gate: nn.Module | None = None, norm: nn.Module | None = None, labels: Sequence | Tensor | None = None,
                  image_shape: Sequence[int] | None = None, dtype: torch.dtype = torch.float32) -> None:
    """Run a batch (a tensor or a dict) and save one MLP block, given its modules. norm is the one that feeds up.
    labels has one for each token, flat or nested, in the order in which the tokens reach the block."""
    parts = {name: part for name, part in {"norm": norm, "gate": gate, "up": up, "down": down}.items() if part is not None}
    into, out_of = record(model, batch, parts)
    saved = {f"{name}.{key}": getattr(part, key).detach().float().cpu()
             for name, part in parts.items() for key in ("weight", "bias") if getattr(part, key, None) is not None}
    for name in parts.keys() - {"norm"}:  # GPT-2's Conv1D holds its weights transposed.
        x = into["down" if name == "down" else "up"].float()
        weight = saved[f"{name}.weight"]
        fitting = [w for w in (weight, weight.t()) if w.shape == (out_of[name].shape[-1], x.shape[-1])]
        saved[f"{name}.weight"] = closest(name, out_of[name], ((w, F.linear(x, w, saved.get(f"{name}.bias"))) for w in fitting))
    x = saved["inputs"] = into.get("norm", into["up"]).float()
    eps = getattr(norm, "eps", None) or getattr(norm, "variance_epsilon", None) or torch.finfo(torch.float32).eps
    norms = {"none": x, "layer": F.layer_norm(x, x.shape[-1:], eps=eps), "l2": F.normalize(x, dim=-1, eps=eps),
             "rms": x * (x.square().mean(-1, keepdim=True) + eps).rsqrt()}
    gain = saved.get("norm.weight", torch.ones(x.shape[-1]))
    shift = saved.get("norm.bias", 0)
    outputs = (((kind, g), u * g + shift) for g in (gain, gain + 1) for kind, u in norms.items())  # Gemma adds 1 to its gain.
    kind, saved["norm.weight"] = closest("the way from norm to up", into["up"], outputs)
    z, factor = (out_of["up"], 1) if gate is None else (out_of["gate"], out_of["up"])
    activation, alpha = closest("the activation", into["down"], activations(z.float(), factor, into["down"]))
    metadata = {"activation": activation, "alpha": alpha, "norm": kind, "eps": eps, "image_shape": image_shape,
                "labels": None if labels is None else flatten(labels, x.shape[:-1])}
    write(Path(path), saved, metadata, dtype)


def record(model: nn.Module, batch: Tensor | Mapping, parts: dict[str, nn.Module]) -> tuple[dict[str, Tensor], ...]:
    into, out_of = {}, {}

    def keep(module: nn.Module, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        into[module], out_of[module] = inputs[0].to("cpu", copy=True), output.to("cpu", copy=True)

    hooks = [part.register_forward_hook(keep) for part in parts.values()]
    modes = {module: module.training for module in model.modules()}
    fast_path = torch.backends.mha.get_fastpath_enabled()
    try:
        model.eval()
        torch.backends.mha.set_fastpath_enabled(False)  # The fused path calls no hooks.
        with torch.no_grad():
            model(**batch) if isinstance(batch, Mapping) else model(batch)
    finally:
        torch.backends.mha.set_fastpath_enabled(fast_path)
        for module, training in modes.items():
            module.training = training
        for hook in hooks:
            hook.remove()
    if len(into) < len(parts):
        raise ValueError("norm, gate, up and down must be different modules, and the batch must pass through each.")
    return {name: into[part] for name, part in parts.items()}, {name: out_of[part] for name, part in parts.items()}


def closest(what: str, target: Tensor, candidates: Iterable[tuple[Key, Tensor]]) -> Key:
    errors = {key: float((value - target).norm()) for key, value in candidates if value.shape == target.shape}
    rounding = (1e-3 + torch.finfo(target.dtype).eps) * target.float().norm()  # A GPU may multiply in TF32.
    if not any(error <= rounding for error in errors.values()):
        raise ValueError(f"Cannot reproduce {what}. Are norm, gate, up and down the parts of one plain MLP block?")
    return min(errors, key=errors.__getitem__)


def activations(z: Tensor, factor: Tensor | int, target: Tensor) -> Iterator[tuple[tuple[str, float | None], Tensor]]:
    for name in ("relu", "gelu", "silu", "sigmoid", "tanh", "softplus"):
        yield (name, None), getattr(F, name)(z) * factor
    yield ("gelu_tanh", None), F.gelu(z, approximate="tanh") * factor
    yield ("relu2", None), z.relu().square() * factor
    for name, below in {"leaky_relu": z.clamp(max=0) * factor, "elu": z.clamp(max=0).expm1() * factor}.items():
        if below.shape == target.shape and below.any():
            alpha = float((below * target).sum() / below.square().sum())  # by least squares
            yield (name, round(alpha, 6)), z.relu() * factor + alpha * below


def flatten(labels: Sequence | Tensor, shape: torch.Size) -> list[str]:
    labels = labels.tolist() if hasattr(labels, "tolist") else labels
    nested = any(isinstance(label, (list, tuple)) for label in labels)
    if len(labels) != (shape[0] if nested else shape.numel()) or (nested and len(shape) == 1):
        raise ValueError(f"labels must be a flat list of {shape.numel()}, or nested as the block's rows are: {tuple(shape)}.")
    return [label for row in labels for label in flatten(row, shape[1:])] if nested else [str(label) for label in labels]


def write(path: Path, tensors: dict[str, Tensor], metadata: dict[str, Any], dtype: torch.dtype) -> None:
    texts = {key: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for key, v in metadata.items() if v is not None}
    header: dict[str, Any] = {"__metadata__": texts}
    code = {torch.float32: "F32", torch.float16: "F16", torch.bfloat16: "BF16"}[dtype]
    end = 0
    for name, tensor in tensors.items():
        begin, end = end, end + tensor.numel() * dtype.itemsize
        header[name] = {"dtype": code, "shape": tensor.shape, "data_offsets": [begin, end]}
    data = bytearray(end)
    numbers = torch.frombuffer(data, dtype=dtype).copy_(torch.cat([tensor.flatten() for tensor in tensors.values()]))
    if not numbers.isfinite().all():
        raise ValueError(f"The block holds NaN or Inf as {code}.")
    text = json.dumps(header, ensure_ascii=False).encode()
    text += b" " * (-len(text) % 8)
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)
