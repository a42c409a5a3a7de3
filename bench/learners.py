"""The peer learners of peers.py. Each is tuned on the training rows, by three folds or, above 2,000 rows, by one."""

import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn import ensemble, gaussian_process, linear_model, metrics, neural_network, svm
from sklearn.model_selection import GridSearchCV

NAMES = ["linear", "ridge", "lightgbm", "random_forest", "earth", "svm_rbf", "nnet", "mlp_lbfgs", "mlp_adam", "gp_ard"]
NEURAL = ["nnet", "mlp_lbfgs", "mlp_adam"]


@dataclass
class Task:
    """Rows as the peers take them: one-hot, with gaps at the median, and standardised."""

    x: np.ndarray
    y: np.ndarray
    test_x: np.ndarray
    test_y: np.ndarray
    classes: int  # 0 for a regression
    fold: np.ndarray


def prepare(name, train, test):
    n, rows = len(train), pd.concat([train, test], ignore_index=True)
    x = pd.get_dummies(rows.iloc[:, :-1]).astype(float)
    x = x.fillna(x[:n].median()).to_numpy()
    x = x[:, x[:n].std(0) > 0]
    x = (x - x[:n].mean(0)) / x[:n].std(0)
    y, classes, order = rows.iloc[:, -1].to_numpy(), 0, np.random.RandomState(0).permutation(n)
    if pd.api.types.is_numeric_dtype(rows.iloc[:, -1]):
        y = (y - y[:n].mean()) / y[:n].std()
    else:
        labels, y = np.unique(y, return_inverse=True)
        classes, order = len(labels), order[np.argsort(y[:n][order], kind="stable")]
    fold = np.empty(n, int)
    fold[order] = np.arange(n) % 3 + 1
    if name == "vowel":  # its test speakers are new, so each speaker's 66 rows stay in one fold
        fold = np.arange(n) // 66 % 3 + 1
    return Task(x[:n], y[:n], x[n:], y[n:], classes, fold)


def applies(peer, task):
    rows = len(task.y)
    return {"linear": not task.classes, "earth": rows <= 10_000, "gp_ard": rows <= 1100 and task.classes <= 2}.get(peer, True)


def tuned(model, grid, task):
    folds = [1] if len(task.y) > 2000 else [1, 2, 3]
    splits = [(np.flatnonzero(task.fold != k)[:3500], np.flatnonzero(task.fold == k)[:2000]) for k in folds]
    return GridSearchCV(model, grid, cv=splits, scoring="accuracy" if task.classes else "neg_mean_squared_error")


def gp(task):
    """A Gaussian process with a length scale for each input. Its search stops after a time, which favours its speed."""
    deadline = time.process_time() + (8 if task.classes else 15 if len(task.y) < 600 else 45)

    def stop_in_time(_):
        if time.process_time() > deadline:
            raise StopIteration

    def optimizer(f, theta, bounds):
        found = minimize(f, theta, jac=True, method="L-BFGS-B", bounds=bounds, callback=stop_in_time, options={"ftol": 1e-5})
        return found.x, found.fun

    kernels, inputs = gaussian_process.kernels, task.x.shape[1]
    kernel = kernels.ConstantKernel(1, (1e-2, 1e3)) * kernels.RBF(np.full(inputs, inputs**0.5), (0.05, 1e3))
    if task.classes:
        return gaussian_process.GaussianProcessClassifier(kernel, optimizer=optimizer)
    return gaussian_process.GaussianProcessRegressor(kernel + kernels.WhiteKernel(0.3, (1e-5, 10)), optimizer=optimizer)


def mlp(task, grid, **settings):
    kind = neural_network.MLPClassifier if task.classes else neural_network.MLPRegressor
    model = kind(hidden_layer_sizes=(100,), max_iter=200, random_state=0, **settings)
    return model if len(task.y) > 10_000 else tuned(model, grid, task)


def estimator(peer, task):
    classes, inputs = task.classes, task.x.shape[1]
    match peer:
        case "linear":
            return linear_model.LinearRegression()
        case "ridge" if classes:
            return tuned(linear_model.LogisticRegression(max_iter=300), {"C": [0.01, 0.1, 1, 10]}, task)
        case "ridge":
            return linear_model.RidgeCV(np.logspace(-3, 4, 15))
        case "lightgbm":
            return (lightgbm.LGBMClassifier if classes else lightgbm.LGBMRegressor)(n_jobs=1, verbose=-1, random_state=0)
        case "random_forest":
            return (ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor)(random_state=0)
        case "svm_rbf":
            grid = {"C": [1, 10, 100] if classes else [0.3, 3, 30], "gamma": [0.2 / inputs, 1 / inputs, 4 / inputs]}
            return tuned(svm.SVC() if classes else svm.SVR(), grid, task)
        case "mlp_lbfgs":
            return mlp(task, {"hidden_layer_sizes": [5, 20], "alpha": [0.01, 0.3, 3]}, activation="tanh", solver="lbfgs", alpha=0.1)
        case "mlp_adam":
            return mlp(task, {"alpha": [0.001, 0.1, 3]}, learning_rate_init=0.01, alpha=0.001)
    return gp(task)


def in_r(peer, task):
    y = np.r_[task.y, task.test_y]
    rows = pd.DataFrame(np.r_[task.x, task.test_x]).assign(
        y=[f"c{label}" for label in y] if task.classes else y, fold=np.r_[task.fold, np.zeros(len(task.test_y), int)]
    )
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        rows.to_csv(file.name, index=False, float_format="%.7g")
        score, seconds = subprocess.check_output(["Rscript", Path(__file__).with_suffix(".R"), peer, file.name], text=True).split()
    return {"score": float(score), "seconds": float(seconds)}


def measure(peer, task):
    """Return the test score (MSE over variance, or accuracy), and the CPU seconds of fitting and tuning alone."""
    if peer in ("nnet", "earth"):
        return in_r(peer, task)
    started = time.process_time()
    model = estimator(peer, task).fit(task.x, task.y)
    found = {"seconds": time.process_time() - started}
    answers = model.predict(task.test_x)
    found["score"] = np.mean(answers == task.test_y) if task.classes else np.mean((answers - task.test_y) ** 2) / task.test_y.var()
    if task.classes and peer.startswith("mlp"):
        found["log_loss"] = metrics.log_loss(task.test_y, model.predict_proba(task.test_x), labels=model.classes_)
    if peer == "gp_ard":  # its rows, a weight for each, and the length scales
        found["parameters"] = (len(task.y) + 1) * (task.x.shape[1] + 1)
    return found
