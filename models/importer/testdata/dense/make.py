"""Write networks of dense layers with the real exporters, each with a CSV of onnxruntime's answers.

`python make.py` writes the set that is kept here: each PyTorch network in one or two of the ways to export it.
`python make.py all` writes each in every way, for TestDenseNetworksAnswerAsOnnxruntimeDoes to read from $BASISLAB_NETWORKS.
"""

import sys
from itertools import chain
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import torch
from skl2onnx import to_onnx
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, Normalizer, StandardScaler
from torch import nn
from torch.nn import Linear, Sequential
from torch.nn import functional as F

ROWS = np.random.default_rng(0).normal(0, 2, (60, 4)).round(2).astype(np.float32)
WAYS = ["old11", "old13", "old17", "old20", "new18", "new20", "new23", "new24"]


class Function(nn.Module):
    """A module whose forward is f(x, *parts)."""

    def __init__(self, f, *parts):
        super().__init__()
        self.f = f
        self.parts = nn.ModuleList(parts)

    def forward(self, x):
        return self.f(x, *self.parts)


class LlamaNorm(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, x):
        h = x.to(torch.float32)
        h = h * torch.rsqrt(h.pow(2).mean(-1, keepdim=True) + 1e-6)
        return self.weight * h.to(x.dtype)


def mlp(activation, inputs=4, outputs=1):
    return Sequential(Linear(inputs, 6), activation, Linear(6, outputs))


def stack(*activations):
    layers = [Linear(4, 5)]
    for activation in activations:
        layers += [activation, Linear(5, 5)]
    return Sequential(*layers[:-1], Linear(5, 1))


def residual(*body):
    return Function(lambda x, f: x + f(x), Sequential(*body))


def gated(activation):
    return Function(lambda x, gate, up, down: down(activation(gate(x)) * up(x)), Linear(5, 6, bias=False), Linear(5, 6), Linear(6, 5))


def chunked(x):
    up, gate = x.chunk(2, dim=-1)
    return up * F.gelu(gate)


def split(x):
    gate, up = x.split([3, 3], dim=-1)
    return F.relu(gate) * up


def layer_norm(x):
    return (x - x.mean(-1, keepdim=True)) / torch.sqrt(x.var(-1, keepdim=True, unbiased=False) + 1e-3)


def gpt2_gelu(x):
    return 0.5 * x * (1 + torch.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * torch.pow(x, 3))))


def densely(x, first, second, last):
    x = torch.cat([x, first(x).relu()], 1)
    return last(torch.cat([x, second(x).tanh()], 1))


def attend(x, query, key):
    tokens = x.reshape(-1, 2, 2)
    return ((query(tokens) @ key(tokens).transpose(1, 2)).softmax(-1) @ tokens).flatten(1)


def networks():
    """Yield each network with its name and the ways of export that are kept."""
    yield "rectifiers", "old13 new20", stack(nn.ReLU(), nn.LeakyReLU(0.2), nn.PReLU(5), Function(lambda x: F.relu(x) ** 2), nn.PReLU())
    yield "exponential_units", "old13 new20", stack(nn.ELU(0.7), nn.SELU(), nn.CELU(2.0))
    yield "gelus", "old11 new18 new20", stack(nn.GELU(), nn.GELU("tanh"), Function(gpt2_gelu), Function(lambda x: x * torch.sigmoid(1.702 * x)))
    yield "smooth", "old17 new24", stack(nn.SiLU(), nn.Softplus(), nn.Softplus(3), nn.Tanh(), nn.Sigmoid())
    yield "by_hand", "old17", stack(Function(lambda x: torch.where(x > 0, x, 0.1 * x)), Function(lambda x: torch.maximum(x, 0.3 * x)), Function(lambda x: x.clamp(min=0).square()))
    yield "batch_norm", "old13", Sequential(nn.BatchNorm1d(4), Linear(4, 6), nn.BatchNorm1d(6), nn.ReLU(), nn.Dropout(), Linear(6, 5), nn.SELU(), nn.BatchNorm1d(5, affine=False), Linear(5, 3))
    yield "pre_norm", "old11 new20", Sequential(Linear(4, 5), *[residual(nn.LayerNorm(5), mlp(nn.GELU(), 5, 5), nn.Dropout()) for _ in range(2)], nn.LayerNorm(5), Linear(5, 2))
    yield "post_norm", "old13 old17", Sequential(residual(mlp(nn.ReLU(), 4, 4)), nn.LayerNorm(4), residual(mlp(nn.ReLU(), 4, 4)), nn.LayerNorm(4, bias=False), Linear(4, 1))
    yield "norm_then_activation", "old17", Sequential(Linear(4, 6), nn.LayerNorm(6), nn.ReLU(), Linear(6, 5), nn.LayerNorm(5, elementwise_affine=False), nn.Tanh(), Linear(5, 1))
    yield "norm_by_hand", "old17 new20", Sequential(Function(layer_norm), Linear(4, 6), nn.ReLU(), Function(lambda x: F.normalize(x + 1, eps=0.5)), mlp(nn.Tanh(), 6, 5), Function(lambda x: x / x.norm(dim=1, keepdim=True)), Linear(5, 1))
    yield "two_norms", "old17", Sequential(nn.LayerNorm(4), Linear(4, 5), nn.LayerNorm(5), mlp(nn.SiLU(), 5))
    yield "llama", "old13", Sequential(Linear(4, 5), *[residual(LlamaNorm(5), gated(F.silu)) for _ in range(2)], LlamaNorm(5), Linear(5, 1))
    yield "rms_norm", "new20 new23", Sequential(Linear(4, 5), residual(nn.RMSNorm(5), gated(F.gelu)), nn.RMSNorm(5, 1e-3, elementwise_affine=False), Linear(5, 1))
    yield "split_gates", "old11 old17 new20", Sequential(Linear(4, 6), nn.GLU(), Linear(3, 6), Function(chunked), Linear(3, 6), Function(split), Linear(3, 1))
    yield "residual", "old17", Sequential(Linear(4, 5), *[residual(nn.BatchNorm1d(5), mlp(nn.ReLU(), 5, 5)) for _ in range(2)], Linear(5, 3), nn.LogSoftmax(1))
    yield "projected_skip", "old17", Sequential(Function(lambda x, f, skip: F.relu(f(x) + skip(x)), mlp(nn.ReLU(), 4, 5), Linear(4, 5)), Linear(5, 1))
    yield "wide_and_deep", "old17", Function(lambda x, deep, wide: torch.sigmoid(deep(x) + wide(x)), stack(nn.ReLU(), nn.ReLU()), Linear(4, 1))
    yield "concatenated", "old17", Function(densely, Linear(4, 3), Linear(7, 2), Linear(9, 1))
    yield "branches", "old17", Function(lambda x, f, g, h: f(x) + g(x) - h(x), mlp(nn.ReLU()), mlp(nn.Tanh()), mlp(nn.ReLU()))
    yield "branches_on_a_norm", "old17", Sequential(residual(nn.LayerNorm(4), Function(lambda x, f, g: f(x) + g(x), mlp(nn.ReLU(), 4, 4), mlp(nn.SiLU(), 4, 4))), Linear(4, 1))
    yield "one_unit_layers", "old17", Sequential(Linear(4, 1), nn.Tanh(), Linear(1, 1), nn.SiLU(), Linear(1, 1))
    yield "tanh_output", "old17", Sequential(Linear(4, 5), residual(mlp(nn.ELU(), 5, 5)), Linear(5, 1), nn.Tanh(), Function(lambda x: 2 * x.squeeze(1)))
    yield "softplus_output", "new20", Sequential(stack(nn.ReLU(), nn.ReLU()), nn.Softplus(2))
    yield "image", "old13 new20", Sequential(nn.Flatten(), mlp(nn.ReLU(), 4, 3), nn.Softmax(1))
    yield "image_viewed", "old13", Sequential(Function(lambda x: (x.view(x.size(0), -1) - 0.13) / 0.31), mlp(nn.ReLU(), 4, 3))


def refused_networks():
    yield "refused_mish", "old13 new20", mlp(nn.Mish())
    yield "refused_hardswish", "old17", mlp(nn.Hardswish())
    yield "refused_relu6", "old17", mlp(nn.ReLU6())
    yield "refused_low_threshold", "new20", mlp(nn.Softplus(threshold=5))
    yield "refused_epsilon_outside", "old17", Sequential(Function(lambda x: x / (x.norm(dim=1, keepdim=True) + 1e-5)), mlp(nn.ReLU()))
    yield "refused_image_convolution", "old17", Sequential(nn.Conv2d(1, 1, 1), nn.Flatten(), mlp(nn.ReLU()))
    yield "refused_attention", "old17", Sequential(Function(attend, Linear(2, 2), Linear(2, 2)), mlp(nn.ReLU()))


def save(name, model, rows, answers):
    for node in model.graph.node:
        del node.metadata_props[:]  # The new exporter records the source's paths there.
    del model.graph.value_info[:]
    onnx.save(model, f"{name}.onnx")
    if not name.startswith("refused"):
        columns = answers(onnxruntime.InferenceSession(f"{name}.onnx"))
        pd.DataFrame(rows.reshape(-1, 4), columns=list("abcd")).assign(**columns).to_csv(f"{name}.csv", index=False)


def export(name, way, network):
    rows = ROWS[:8].reshape(-1, 1, 2, 2) if "image" in name else ROWS[:8]
    path = f"{name}_{way}.onnx"
    torch.onnx.export(network, (torch.tensor(rows[:1]),), path, input_names=["x"], dynamo="new" in way, opset_version=int(way[3:]), external_data=False)

    def answers(session):
        out = np.array([session.run(None, {"x": row[None]})[0].ravel() for row in rows])
        if out.shape[1] == 1:
            return {"expected_p_1" if name == "wide_and_deep" else "expected": out[:, 0]}
        return {"expected_p_1": (out if name == "image" else torch.tensor(out).softmax(1).numpy())[:, 1]}

    save(f"{name}_{way}", onnx.load(path), rows, answers)


def write_pytorch(every_way):
    torch.manual_seed(0)
    for name, kept, network in chain(networks(), refused_networks()):
        for key, values in network.state_dict().items():  # Gains, biases and statistics start as ones and zeros.
            if values.is_floating_point():
                values += 0.3 * (torch.rand_like(values) if "running_var" in key else torch.randn_like(values))
        # The older exporter drops the threshold of a softplus, and so writes a graph that imports.
        for way in WAYS if every_way and "threshold" not in name else kept.split():
            try:
                export(name, way, network.eval())
            except Exception as error:  # noqa: BLE001 - An old opset lacks some operators, and onnxruntime some new ones.
                Path(f"{name}_{way}.onnx").unlink(missing_ok=True)
                print("cannot export or run", name, way, str(error)[:100])


def write_scikit_learn():
    y = ROWS[:, 0] * ROWS[:, 1]
    deep = {"hidden_layer_sizes": (5, 4, 3), "max_iter": 30, "random_state": 0}
    gappy = np.where(np.random.default_rng(1).random(ROWS.shape) < 0.2, np.nan, ROWS)
    for name, rows, target, steps in [
        ("sklearn_default", ROWS, y, [MLPRegressor(random_state=0)]),
        ("sklearn_pipeline", gappy, y, [SimpleImputer(strategy="median"), StandardScaler(), PCA(3), MLPRegressor(**deep)]),
        ("sklearn_two_classes", ROWS, (y > 0) * 1, [MinMaxScaler(), MLPClassifier(activation="logistic", **deep)]),
        ("sklearn_three_classes", ROWS, np.digitize(y, [-1, 1]), [StandardScaler(), MLPClassifier(**deep)]),
        ("sklearn_imputer_normalizer", gappy, y, [SimpleImputer(), Normalizer(), MLPRegressor(activation="tanh", **deep)]),
    ]:

        def answers(session, rows=rows):
            out = session.run(None, {"X": rows[:8]})
            return {"expected": out[0].ravel()} if len(out) == 1 else {"expected_p_1": [row[1] for row in out[1]]}

        save(name, to_onnx(make_pipeline(*steps).fit(rows, target), rows[:1]), rows[:8], answers)


write_scikit_learn()
write_pytorch(every_way=sys.argv[1:] == ["all"])
