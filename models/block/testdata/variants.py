"""Capture many kinds of block. capture_test.go runs this after capture.py, and reads what it prints."""

import json
import os

import torch
from torch import nn
from torch.nn import functional as F

capture = globals()["capture_block"]
torch.manual_seed(0)
torch.set_num_threads(1)
D, UNITS = 16, 40
X = 2 * torch.randn(3, 5, D) + 1
NESTED = [[f"{i}æ{j}" for j in range(5)] for i in range(3)]
FLAT = [label for row in NESTED for label in row]
cases = {}


class Conv1D(nn.Module):
    """Holds its weights as inputs × outputs, as in Hugging Face's GPT-2."""

    def __init__(self, inputs, outputs):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) / inputs**0.5)
        self.bias = nn.Parameter(torch.randn(outputs))

    def forward(self, x):
        return x @ self.weight + self.bias


class HandWrittenRMSNorm(nn.Module):
    """LLaMA's, or with an offset of 1, Gemma's."""

    def __init__(self, offset=0):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(D))
        self.variance_epsilon = 0.01
        self.offset = offset

    def forward(self, x):
        u = x.float() / (x.float().square().mean(-1, keepdim=True) + self.variance_epsilon).sqrt()
        return (self.offset + self.weight) * u.to(x.dtype)


class L2Norm(nn.Module):
    def forward(self, x):
        return F.normalize(x, dim=-1)


def unbiased(inputs, outputs):
    return nn.Linear(inputs, outputs, bias=False)


class MLP(nn.Module):
    def __init__(self, activation, norm=None, gated=False, linear=nn.Linear, units=UNITS):
        super().__init__()
        self.activation, self.norm, self.dropout = activation, norm, nn.Dropout(0.5)
        self.up, self.down = linear(D, units), linear(units, D)
        self.gate = linear(D, units) if gated else None
        for parameter in norm.parameters() if norm else []:
            nn.init.normal_(parameter, 1, 0.5)

    def forward(self, x, scale=1):
        u = self.norm(scale * x) if self.norm else x
        hidden = self.activation(self.gate(u)) * self.up(u) if self.gate else self.activation(self.up(u))
        return x + self.down(self.dropout(hidden))

    def parts(self):
        return {"norm": self.norm, "gate": self.gate, "up": self.up, "down": self.down}


def state_of(model):
    return [(m.training, len(m._forward_hooks)) for m in model.modules()], torch.backends.mha.get_fastpath_enabled()


def case(name, model, activation, batch=X, parts=None, tolerance=1e-5, expected_labels=None, **options):
    parts = parts or model.parts()
    before = state_of(model)
    capture(model, batch, f"{name}.safetensors", **parts, **options)
    assert state_of(model) == before, name
    added = []
    parts["down"].register_forward_hook(lambda module, inputs, output: added.extend(output.flatten().tolist()))
    model.eval()
    model(**batch) if isinstance(batch, dict) else model(batch)  # With gradients on, no path is fused.
    cases[name] = {"activation": activation, "added": added, "tolerance": tolerance, "labels": expected_labels}


def refused(words, model, parts=None, batch=X, **options):
    before = state_of(model)
    try:
        capture(model, batch, "refused.safetensors", **(parts or model.parts()), **options)
    except (ValueError, RuntimeError) as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"not refused: {words}")
    assert state_of(model) == before and not os.path.exists("refused.safetensors")


def parts_of(layer, norm):
    return {"norm": norm, "up": layer.linear1, "down": layer.linear2}


ACTIVATIONS = {
    "sigmoid": nn.Sigmoid(), "tanh": nn.Tanh(), "relu": nn.ReLU(inplace=True), "leaky_relu": nn.LeakyReLU(0.2),
    "relu2": lambda z: z.relu() ** 2, "elu": nn.ELU(0.7), "gelu": nn.GELU(), "gelu_tanh": nn.GELU("tanh"),
    "silu": nn.SiLU(), "softplus": nn.Softplus(),
}
for name, function in ACTIVATIONS.items():
    case(name, MLP(function, nn.LayerNorm(D, eps=0.1)), name)
    case(f"gated {name}", MLP(function, nn.RMSNorm(D), gated=True), name)

case("GPT-2", MLP(nn.GELU("tanh"), nn.LayerNorm(D), linear=Conv1D), "gelu_tanh", labels=NESTED, expected_labels=FLAT)
case("square Conv1D", MLP(F.gelu, linear=Conv1D, units=D), "gelu", labels=FLAT, expected_labels=FLAT)
case("square Linear", MLP(F.gelu, units=D), "gelu", labels=torch.arange(15).view(3, 5), expected_labels=[str(i) for i in range(15)])
case("LLaMA", MLP(F.silu, HandWrittenRMSNorm(), gated=True, linear=unbiased), "silu", batch={"x": X, "scale": 0.05})
case("Gemma", MLP(F.gelu, HandWrittenRMSNorm(offset=1), gated=True), "gelu")
case("l2", MLP(F.relu, L2Norm()), "relu", batch=X.flatten(0, 1), image_shape=(4, 4), labels=FLAT, expected_labels=FLAT)
case("no gain", MLP(F.relu, nn.LayerNorm(D, elementwise_affine=False)), "relu")
case("double", MLP(F.gelu, nn.LayerNorm(D)).double(), "gelu", batch=X.double())
for dtype in (torch.float16, torch.bfloat16):
    rounding = 2 * torch.finfo(dtype).eps
    case(f"model in {dtype}", MLP(F.silu, HandWrittenRMSNorm(), gated=True).to(dtype), "silu", X.to(dtype), tolerance=rounding)
    case(f"ReLU in {dtype}", MLP(F.relu, nn.RMSNorm(D), gated=True).to(dtype), "relu", X.to(dtype), tolerance=rounding)
    case(f"file in {dtype}", MLP(F.gelu, nn.LayerNorm(D)), "gelu", dtype=dtype, tolerance=rounding)
with torch.autocast("cpu"):
    case("autocast", MLP(F.silu, nn.LayerNorm(D)), "silu", tolerance=2 * torch.finfo(torch.bfloat16).eps)

for norm_first in (False, True):
    for batch_first in (False, True):
        layer = nn.TransformerEncoderLayer(D, 2, UNITS, activation="gelu", norm_first=norm_first, batch_first=batch_first)
        layer.dropout1.eval()  # A mix of modes must come back as it was.
        parts = parts_of(layer, layer.norm2 if norm_first else layer.norm1)
        case(f"encoder layer {norm_first} {batch_first}", layer, "gelu", parts=parts, labels=NESTED, expected_labels=FLAT)
encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(D, 2, UNITS, batch_first=True), 2).eval()
padded = {"src": X, "src_key_padding_mask": torch.arange(5) >= torch.tensor([[5], [4], [2]])}
case("padded encoder", encoder, "relu", padded, parts_of(encoder.layers[1], encoder.layers[1].norm1))

post_norm = nn.TransformerEncoderLayer(D, 2, UNITS)
gated = MLP(F.silu, gated=True)
refused("from norm to up", post_norm, parts_of(post_norm, post_norm.norm2))
refused("the activation", MLP(F.mish))
refused("the activation", MLP(lambda z: z * torch.sigmoid(1.702 * z)))
refused("the activation", gated, {**gated.parts(), "gate": None})
refused("the activation", gated, {**gated.parts(), "gate": gated.up, "up": gated.gate})
refused("must pass through", gated, {**gated.parts(), "norm": nn.LayerNorm(D)})
refused("labels", gated, labels=FLAT[1:])
refused("labels", gated, labels=["one", "a", "text"])
refused("labels", gated, labels=["three", "fives", "texts"])
refused("labels", gated, labels=list(zip(*NESTED)))
refused("NaN or Inf", MLP(F.gelu, nn.LayerNorm(D)), batch=1e5 * X, dtype=torch.float16)
refused("shapes", gated, batch=X[..., 1:])  # the model's own error
print(json.dumps(cases))
