"""Write networks with the real exporters, each with a CSV of onnxruntime's answers.

It needs scikit-learn, skl2onnx, PyTorch, onnxscript, onnxruntime and pandas.
"""

from collections.abc import Callable

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import torch
from skl2onnx import to_onnx
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, Normalizer, OneHotEncoder, RobustScaler, StandardScaler
from torch import nn
from torch.nn import functional

rng = np.random.default_rng(0)
x = pd.DataFrame(rng.normal([5, 3, 4, 1], [1, 0.5, 2, 0.7], (60, 4)).round(1), columns=list("abcd"))
y = (x.a - x.c).to_numpy()
three = np.array(["low", "mid", "high"])[np.digitize(y, [0, 2])]
gappy = x.mask(np.eye(60, 4, dtype=bool))
ROWS = 8


def save(name: str, model: onnx.ModelProto, rows: pd.DataFrame, classes: list | None = None) -> None:
    """Write the graph without the exporter's stack traces, and its answers for the first rows."""
    for part in [model.graph, *model.graph.node, *model.graph.value_info, *model.graph.input, *model.graph.output]:
        del part.metadata_props[:]
    onnx.save(model, f"{name}.onnx")
    if name.startswith("refused"):
        return
    session = onnxruntime.InferenceSession(f"{name}.onnx")
    inputs = session.get_inputs()
    types = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(int64)": np.int64, "tensor(float16)": np.float16}
    columns = [rows.columns] if len(inputs) == 1 else [[column] for column in rows]
    answers = []
    for r in range(ROWS):
        feed = {i.name: rows[c][r : r + 1].to_numpy(types[i.type]) for i, c in zip(inputs, columns)}
        answer = session.run(None, feed)[-1]
        answers.append(list(answer[0].values()) if isinstance(answer, list) else np.ravel(answer))
    answers = np.array(answers, float)
    if name.endswith("log_softmax"):
        answers = np.exp(answers)
    names = ["expected"] if classes is None else [f"expected_p_{label}" for label in classes]
    if name.startswith("booleans"):  # the graph knows False and True as 0 and 1
        names = ["expected_p_0", "expected_p_1"]
    pd.concat([rows[:ROWS], pd.DataFrame(answers, columns=names)], axis=1).to_csv(f"{name}.csv", index=False)


def sklearn(name: str, steps: list, target: np.ndarray = y, rows: pd.DataFrame = x, dtype: type | None = np.float32, **options: object) -> None:
    """With no dtype the pipeline is fitted and exported on the DataFrame itself."""
    kind = MLPRegressor if target.dtype == float else MLPClassifier
    mlp = kind(hidden_layer_sizes=(3,), activation="tanh", solver="lbfgs", alpha=0.1, random_state=0)
    data = rows if dtype is None else rows.to_numpy(dtype)
    model = make_pipeline(*steps, mlp).fit(data, target)
    save(name, to_onnx(model, data[:1], options={id(mlp): options} if options else None), rows, getattr(mlp, "classes_", None))


def by_column(**steps: tuple) -> ColumnTransformer:
    return ColumnTransformer([(name, *step) for name, step in steps.items()])


everything = by_column(all=(StandardScaler(), list("abcd")))
sklearn("frame", [everything], dtype=None)
sklearn("frame_float32", [everything], rows=x.astype(np.float32), dtype=None)
sklearn("frame_scaler", [StandardScaler()], dtype=None)
sklearn("frame_integers", [everything], rows=x.assign(b=(10 * x.b).astype(int)), dtype=None)
sklearn("frame_all_integers", [StandardScaler()], rows=(10 * x).astype(int), dtype=None)
sklearn("refused_rounding", [StandardScaler()], rows=x.assign(a=(10 * x.a).astype(int)), dtype=None)
sklearn("frame_plain_imputer", [SimpleImputer(), StandardScaler()], rows=gappy.astype(np.float32), dtype=None)
sklearn("renamed", [StandardScaler()], rows=x.set_axis(["sepal length (cm)", "b.x", "1c", "é"], axis=1), dtype=None)
sklearn("frame_reordered", [by_column(one=(MinMaxScaler(), ["d", "b"]), other=("passthrough", ["a"]))], dtype=None)
sklearn("frame_imputer", [by_column(all=(make_pipeline(SimpleImputer(), StandardScaler()), list("abcd")))], three, gappy.astype(np.float32), None)
sklearn("imputer_mean", [SimpleImputer(), StandardScaler()], rows=gappy)
sklearn("imputer_median", [SimpleImputer(strategy="median"), MinMaxScaler()], rows=gappy)
sklearn("imputer_constant", [SimpleImputer(strategy="constant", fill_value=0), RobustScaler()], rows=gappy)
sklearn("imputer_late", [MinMaxScaler(), SimpleImputer(strategy="median")], rows=gappy)
sklearn("imputer_normalizer", [SimpleImputer(), StandardScaler(), Normalizer()], rows=gappy)
sklearn("refused_imputer_zero", [SimpleImputer(missing_values=0.0), StandardScaler()])
sklearn("imputer_unscaled_normalizer", [SimpleImputer(), Normalizer()], rows=gappy)
sklearn("maxabs", [MaxAbsScaler()])
sklearn("pca", [StandardScaler(), PCA(3)])
sklearn("selected", [SelectKBest(f_regression, k=2), StandardScaler()])
sklearn("normalizer_double", [MinMaxScaler(), Normalizer()], dtype=np.float64)
sklearn("normalizer_scaler", [Normalizer(), StandardScaler()])
sklearn("booleans", [StandardScaler()], y > 1)
sklearn("booleans_no_zipmap", [StandardScaler()], y > 1, zipmap=False)
sklearn("classes_no_zipmap", [StandardScaler()], three, zipmap=False)
sklearn("classes_double", [StandardScaler()], three, dtype=np.float64, zipmap=False)
sklearn("classes_numbered", [StandardScaler()], 10 * np.digitize(y, [0, 2]) - 10)
sklearn("refused_l1", [Normalizer("l1")])
sklearn("refused_clip", [MinMaxScaler(clip=True)])
sklearn("refused_two_targets", [], np.c_[y, x.b])
sklearn("refused_multilabel", [], np.c_[y > 1, x.b > 3].astype(int))
sklearn("refused_one_hot", [by_column(n=("passthrough", ["a"]), c=(OneHotEncoder(), ["b"]))], rows=x.assign(b=three), dtype=None)


class Step(nn.Module):
    def __init__(self, function: Callable) -> None:
        super().__init__()
        self.function = function

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.function(rows)


def pytorch(name: str, layers: list, classes: list | None = None) -> None:
    """Export with both exporters: the older for a fixed batch of one row, the newer for any number."""
    model = nn.Sequential(*layers)
    rows = torch.tensor(x.to_numpy(), dtype=torch.float32)
    model(rows)  # gives a BatchNorm its statistics
    old, new = name.replace("torch", "torch_old"), name.replace("torch", "torch_new")
    torch.onnx.export(model.eval(), (rows[:1],), f"{old}.onnx", dynamo=False)
    save(old, onnx.load(f"{old}.onnx"), x, classes)
    save(new, torch.onnx.export(model, (rows,), dynamo=True, dynamic_shapes=({0: "rows"},), verbose=False).model_proto, x, classes)


torch.manual_seed(0)
mean, deviation = torch.tensor(x.mean().to_numpy(np.float32)), torch.tensor(x.std().to_numpy(np.float32))
scaled = [Step(lambda rows: (rows - mean) / deviation), nn.Linear(4, 3), nn.Tanh(), nn.Linear(3, 1)]
pytorch("torch_scaled", [*scaled, Step(lambda out: 10 - 3 * out.squeeze(-1))])
pytorch("torch_batchnorm", [nn.BatchNorm1d(4), nn.Linear(4, 3), nn.BatchNorm1d(3), nn.Sigmoid(), nn.Dropout(), nn.Linear(3, 1)])
pytorch("torch_no_bias", [nn.Flatten(), nn.Linear(4, 3, bias=False), nn.Tanh(), nn.Linear(3, 1, bias=False), Step(lambda out: out.view(out.size(0)))])
pytorch("torch_normalize", [Step(functional.normalize), nn.Linear(4, 3), nn.Sigmoid(), nn.Linear(3, 1)])
pytorch("torch_softmax", [nn.Linear(4, 3), nn.Tanh(), nn.Linear(3, 3), nn.Softmax(1)], [0, 1, 2])
pytorch("torch_log_softmax", [nn.Linear(4, 3), nn.Tanh(), nn.Linear(3, 3), nn.LogSoftmax(1)], [0, 1, 2])
pytorch("torch_sigmoid", [*scaled, nn.Sigmoid()], [1])
pytorch("torch_softplus", [*scaled, nn.Softplus()])
pytorch("refused_torch_softmax_of_rows", [nn.Linear(4, 3), nn.Tanh(), nn.Linear(3, 3), nn.Softmax(0)])
