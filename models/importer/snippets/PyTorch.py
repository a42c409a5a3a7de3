import json
from collections.abc import Iterable

import torch
from torch import nn


def write_network(
    model: nn.Sequential,
    inputs: Iterable[str],
    path: str,
    classes: Iterable | None = None,
    mean: Iterable[float] | None = None,
    scale: Iterable[float] | None = None,
) -> None:
    """model is Sequential(Linear, Sigmoid or Tanh, Linear), fed (x - mean) / scale if those are given."""
    layers = list(model.children())
    kinds = [nn.Linear, (nn.Sigmoid, nn.Tanh), nn.Linear]
    if len(layers) != 3 or not all(map(isinstance, layers, kinds)):
        raise ValueError("the model must be Linear, Sigmoid or Tanh, Linear; export any other with torch.onnx.export")
    hidden, activation, output = layers
    function = torch.tanh if isinstance(activation, nn.Tanh) else torch.sigmoid
    spreads = torch.logspace(-2, 3, 60)[:, None]
    probes = (spreads * torch.randn(60, hidden.in_features, generator=torch.Generator())).to(hidden.weight)
    answers = model(probes).reshape(60, -1)
    units = function(nn.functional.linear(probes, hidden.weight, hidden.bias))
    if not torch.allclose(answers, nn.functional.linear(units, output.weight, output.bias)):
        raise ValueError("the model computes more than its three layers; export it with torch.onnx.export")
    network = {"activation": function.__name__, "inputs": [str(name) for name in inputs]}
    for name, layer in (("hidden", hidden), ("output", output)):
        network[f"{name}_weights"] = layer.weight.tolist()
        network[f"{name}_bias"] = [0] * layer.out_features if layer.bias is None else layer.bias.tolist()
    if classes is not None:
        labels = classes.tolist() if hasattr(classes, "tolist") else classes  # a tensor's items print as tensor(0)
        network["classes"] = [str(label) for label in labels]
    if mean is not None:
        network["input_mean"] = [float(v) for v in mean]
    if scale is not None:
        network["input_scale"] = [float(v) for v in scale]
    with open(path, "w") as file:
        json.dump(network, file)
