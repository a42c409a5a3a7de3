"""Write the ONNX test networks that are named here, each with a CSV of its own framework's answers."""

import numpy as np
import pandas as pd
import torch
from skl2onnx import to_onnx
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler
from torch import nn

x = np.random.default_rng(0).normal([5, 3, 4, 1], [1, 0.5, 2, 0.7], (60, 4)).round(1)
y = x[:, 0] - x[:, 2]
torch.manual_seed(0)


def answers(name, **columns):
    pd.DataFrame(x, columns=list("abcd")).assign(**columns)[:8].to_csv(f"{name}.csv", index=False)


def mlp(kind, sizes=(3,), activation="logistic"):
    return kind(hidden_layer_sizes=sizes, activation=activation, solver="lbfgs", alpha=0.1, random_state=0)


for name, steps, dtype in [
    ("minmax", [MinMaxScaler(), mlp(MLPRegressor)], np.float32),
    ("double", [StandardScaler(), mlp(MLPRegressor, activation="tanh")], np.float64),
    ("binary", [RobustScaler(), mlp(MLPClassifier)], np.float32),
    ("relu", [mlp(MLPRegressor, activation="relu")], np.float32),
    ("deep", [mlp(MLPRegressor, sizes=(3, 2))], np.float32),
]:
    model = make_pipeline(*steps).fit(x, np.where(y > 1, "yes", "no") if name == "binary" else y)
    with open(f"{name}.onnx", "wb") as file:
        file.write(to_onnx(model, x[:1].astype(dtype)).SerializeToString())
    if name == "binary":
        answers(name, expected=model.predict(x), expected_p_yes=model.predict_proba(x)[:, 1])
    else:
        answers(name, expected=model.predict(x))

rows = torch.tensor(x, dtype=torch.float32)
for name, layers in [
    ("torch", [nn.Linear(4, 3), nn.Tanh(), nn.Linear(3, 1)]),
    ("torch_scores", [nn.Linear(4, 3), nn.Sigmoid(), nn.Linear(3, 2)]),
    ("torch_deep", [nn.Linear(4, 3), nn.Tanh(), nn.Linear(3, 3), nn.Tanh(), nn.Linear(3, 1)]),
]:
    model = nn.Sequential(*layers)
    torch.onnx.export(model, (rows,), f"{name}.onnx", dynamo=False)
    out = model(rows).detach()
    if name != "torch_scores":
        answers(name, expected=out[:, 0])
    else:
        answers(name, expected=out.argmax(1), expected_p_1=out.softmax(1)[:, 1])
