import json
from collections.abc import Iterable

import torch
from torch import nn

ACTIVATIONS = {
    nn.Sigmoid: "sigmoid",
    nn.Tanh: "tanh",
    nn.ReLU: "relu",
    nn.LeakyReLU: "leaky_relu",
    nn.ELU: "elu",
    nn.GELU: "gelu",
    nn.SiLU: "silu",
    nn.Softplus: "softplus",
}


def describe_layer(linear: nn.Linear, activation: nn.Module | None = None) -> dict:
    bias = [0] * linear.out_features if linear.bias is None else linear.bias.tolist()
    layer = {"weights": linear.weight.tolist(), "bias": bias, "activation": ACTIVATIONS.get(type(activation))}
    if isinstance(activation, nn.GELU) and activation.approximate == "tanh":
        layer["activation"] = "gelu_tanh"
    if isinstance(activation, nn.LeakyReLU):
        layer["alpha"] = activation.negative_slope
    if isinstance(activation, nn.ELU):
        layer["alpha"] = activation.alpha
    if isinstance(activation, nn.Softplus) and (activation.beta != 1 or activation.threshold < 20):
        raise ValueError("a Softplus must have its default settings; export any other with torch.onnx.export")
    return layer


def write_network(
    model: nn.Sequential,
    inputs: Iterable[str],
    path: str,
    classes: Iterable | None = None,
    mean: Iterable[float] | None = None,
    scale: Iterable[float] | None = None,
) -> None:
    """model is Linear layers with an activation between each two, fed (x - mean) / scale if those are given."""
    steps = [step for step in model if type(step) is not nn.Dropout] if isinstance(model, nn.Sequential) else []
    linears, activations = steps[::2], steps[1::2]
    alternates = len(linears) > len(activations) > 0 and all(type(step) is nn.Linear for step in linears)
    if not alternates or not all(type(step) in ACTIVATIONS for step in activations):
        raise ValueError("the model must be Linear layers with activations between; export any other with torch.onnx.export")
    spreads = torch.logspace(-2, 3, 60)[:, None]
    probes = (spreads * torch.randn(60, linears[0].in_features, generator=torch.Generator())).to(linears[0].weight)
    values = probes
    for step in steps:
        values = step.forward(values)  # without its hooks, which the file cannot hold
    if not torch.allclose(model(probes).reshape(60, -1), values):
        raise ValueError("the model computes more than its layers; call eval(), or export it with torch.onnx.export")
    output = describe_layer(linears[-1])
    network = {
        "inputs": [str(name) for name in inputs],
        "hidden_layers": list(map(describe_layer, linears, activations)),
        "output_weights": output["weights"],
        "output_bias": output["bias"],
    }
    if classes is not None:
        labels = classes.tolist() if hasattr(classes, "tolist") else classes  # a tensor's items print as tensor(0)
        network["classes"] = [str(label) for label in labels]
    if mean is not None:
        network["input_mean"] = [float(v) for v in mean]
    if scale is not None:
        network["input_scale"] = [float(v) for v in scale]
    with open(path, "w") as file:
        json.dump(network, file)
