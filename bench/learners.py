"""The peer learners of the benchmarks. Those with a grid are tuned on the training rows, by three folds or, above 2,000, one."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn import ensemble, gaussian_process, linear_model, metrics, neural_network, svm
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV

NEURAL = ["nnet", "mlp_lbfgs", "mlp_adam"]
NAMES = ["linear", "ridge", "lightgbm", "catboost", "random_forest", "earth", "svm_rbf", *NEURAL, "gp_ard"]
IN_R = ["nnet", "earth"]

FOLDS = 3
# The vowel table's test speakers are new, so each speaker's rows stay in one fold.
VOWEL_ROWS_PER_SPEAKER = 66

# These limits on rows keep the peers' time within reason. learners.R has its own copies of the first two.
MOST_ROWS_FOR_ALL_FOLDS = 2000
MOST_ROWS_FOR_TUNED_MLP = 10_000
MOST_ROWS_FOR_EARTH = 10_000
MOST_ROWS_FOR_GP = 1100
MOST_TRAINING_ROWS_IN_A_FOLD = 3500
MOST_VALIDATION_ROWS_IN_A_FOLD = 2000

# Beyond so many classes × inputs, CatBoost takes minutes.
MOST_CATBOOST_WIDTH = 1000

# scikit-learn would fit one Gaussian process for each of several classes.
MOST_CLASSES_FOR_GP = 2
# The CPU seconds after which a Gaussian process stops its search.
GP_SECONDS_FOR_CLASSES = 8
GP_SECONDS_FOR_FEW_ROWS = 15
GP_SECONDS_FOR_MANY_ROWS = 45
GP_MANY_ROWS = 600


@dataclass
class Task:
    """Rows as the peers take them: one-hot, with gaps at the median, and standardised."""

    x: np.ndarray
    y: np.ndarray
    test_x: np.ndarray
    test_y: np.ndarray
    classes: int  # 0 for a regression
    fold: np.ndarray  # of each training row, from 1

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def inputs(self) -> int:
        return self.x.shape[1]


def standardise(values: np.ndarray, training_rows: int) -> np.ndarray:
    training = values[:training_rows]
    return (values - training.mean(axis=0)) / training.std(axis=0)


def features(inputs: pd.DataFrame, training_rows: int) -> np.ndarray:
    one_hot = pd.get_dummies(inputs).astype(float)
    filled = one_hot.fillna(one_hot[:training_rows].median()).to_numpy()
    varies = filled[:training_rows].std(axis=0) > 0
    return standardise(filled[:, varies], training_rows)


def random_folds(y: np.ndarray, stratified: bool) -> np.ndarray:
    order = np.random.RandomState(0).permutation(len(y))
    if stratified:
        order = order[np.argsort(y[order], kind="stable")]
    fold = np.empty(len(y), int)
    fold[order] = np.arange(len(y)) % FOLDS + 1
    return fold


def prepare(name: str, train: pd.DataFrame, test: pd.DataFrame) -> Task:
    """Make the task for a table, whose last column is its target."""
    n = len(train)
    rows = pd.concat([train, test], ignore_index=True)
    x = features(rows.iloc[:, :-1], n)
    target = rows.iloc[:, -1]
    if pd.api.types.is_numeric_dtype(target):
        y = standardise(target.to_numpy(), n)
        classes = 0
    else:
        labels, y = np.unique(target.to_numpy(), return_inverse=True)
        classes = len(labels)
    if name == "vowel":
        speaker = np.arange(n) // VOWEL_ROWS_PER_SPEAKER
        fold = speaker % FOLDS + 1
    else:
        fold = random_folds(y[:n], stratified=classes > 0)
    return Task(x=x[:n], y=y[:n], test_x=x[n:], test_y=y[n:], classes=classes, fold=fold)


def applies(peer: str, task: Task) -> bool:
    match peer:
        case "linear":
            return task.classes == 0
        case "earth":
            return task.rows <= MOST_ROWS_FOR_EARTH
        case "catboost":
            return task.classes * task.inputs <= MOST_CATBOOST_WIDTH
        case "gp_ard":
            return task.rows <= MOST_ROWS_FOR_GP and task.classes <= MOST_CLASSES_FOR_GP
    return True


def tuned(model: BaseEstimator, grid: dict[str, list], task: Task) -> GridSearchCV:
    folds = FOLDS if task.rows <= MOST_ROWS_FOR_ALL_FOLDS else 1
    splits = []
    for fold in range(1, folds + 1):
        training = np.flatnonzero(task.fold != fold)[:MOST_TRAINING_ROWS_IN_A_FOLD]
        validation = np.flatnonzero(task.fold == fold)[:MOST_VALIDATION_ROWS_IN_A_FOLD]
        splits.append((training, validation))
    scoring = "accuracy" if task.classes else "neg_mean_squared_error"
    return GridSearchCV(model, grid, cv=splits, scoring=scoring)


def linear(_: Task) -> BaseEstimator:
    return linear_model.LinearRegression()


def ridge(task: Task) -> BaseEstimator:
    if task.classes:
        return tuned(linear_model.LogisticRegression(max_iter=300), {"C": [0.01, 0.1, 1, 10]}, task)
    return linear_model.RidgeCV(alphas=np.logspace(-3, 4, 15))


def boosted_trees(task: Task) -> BaseEstimator:
    kind = lightgbm.LGBMClassifier if task.classes else lightgbm.LGBMRegressor
    return kind(n_jobs=1, verbose=-1, random_state=0)


def oblivious_trees(task: Task) -> BaseEstimator:
    kind = catboost.CatBoostClassifier if task.classes else catboost.CatBoostRegressor
    return kind(thread_count=1, verbose=0, allow_writing_files=False)


def random_forest(task: Task) -> BaseEstimator:
    kind = ensemble.RandomForestClassifier if task.classes else ensemble.RandomForestRegressor
    return kind(random_state=0)


def svm_rbf(task: Task) -> BaseEstimator:
    gammas = [0.2 / task.inputs, 1 / task.inputs, 4 / task.inputs]
    if task.classes:
        return tuned(svm.SVC(), {"C": [1, 10, 100], "gamma": gammas}, task)
    return tuned(svm.SVR(), {"C": [0.3, 3, 30], "gamma": gammas}, task)


def mlp(task: Task, grid: dict[str, list], **settings: object) -> BaseEstimator:
    kind = neural_network.MLPClassifier if task.classes else neural_network.MLPRegressor
    model = kind(hidden_layer_sizes=(100,), max_iter=200, random_state=0, **settings)
    if task.rows > MOST_ROWS_FOR_TUNED_MLP:
        return model
    return tuned(model, grid, task)


def mlp_lbfgs(task: Task) -> BaseEstimator:
    grid: dict[str, list] = {"hidden_layer_sizes": [5, 20], "alpha": [0.01, 0.3, 3]}
    return mlp(task, grid, activation="tanh", solver="lbfgs", alpha=0.1)


def mlp_adam(task: Task) -> BaseEstimator:
    return mlp(task, {"alpha": [0.001, 0.1, 3]}, learning_rate_init=0.01, alpha=0.001)


def gp_seconds(task: Task) -> float:
    if task.classes:
        return GP_SECONDS_FOR_CLASSES
    if task.rows < GP_MANY_ROWS:
        return GP_SECONDS_FOR_FEW_ROWS
    return GP_SECONDS_FOR_MANY_ROWS


def gp_ard(task: Task) -> BaseEstimator:
    """A Gaussian process with a length scale for each input. Its search stops after a time, which favours its speed."""
    deadline = time.process_time() + gp_seconds(task)

    def stop_in_time(_: np.ndarray) -> None:
        if time.process_time() > deadline:
            raise StopIteration

    def optimizer(objective: Callable, start: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, float]:
        options = {"ftol": 1e-5}
        found = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, callback=stop_in_time, options=options)
        return found.x, found.fun

    kernels = gaussian_process.kernels
    amplitude = kernels.ConstantKernel(constant_value=1, constant_value_bounds=(1e-2, 1e3))
    shape = kernels.RBF(length_scale=np.full(task.inputs, task.inputs**0.5), length_scale_bounds=(0.05, 1e3))
    if task.classes:
        return gaussian_process.GaussianProcessClassifier(amplitude * shape, optimizer=optimizer)
    noise = kernels.WhiteKernel(noise_level=0.3, noise_level_bounds=(1e-5, 10))
    return gaussian_process.GaussianProcessRegressor(amplitude * shape + noise, optimizer=optimizer)


ESTIMATORS: dict[str, Callable[[Task], BaseEstimator]] = {
    "linear": linear,
    "ridge": ridge,
    "lightgbm": boosted_trees,
    "catboost": oblivious_trees,
    "random_forest": random_forest,
    "svm_rbf": svm_rbf,
    "mlp_lbfgs": mlp_lbfgs,
    "mlp_adam": mlp_adam,
    "gp_ard": gp_ard,
}


def measure_in_r(peer: str, task: Task) -> dict[str, float]:
    y = np.concatenate([task.y, task.test_y])
    rows = pd.DataFrame(np.concatenate([task.x, task.test_x]))
    rows["y"] = [f"c{label}" for label in y] if task.classes else y
    rows["fold"] = np.concatenate([task.fold, np.zeros(len(task.test_y), int)])
    script = Path(__file__).with_suffix(".R")
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        rows.to_csv(file.name, index=False, float_format="%.7g")
        output = subprocess.check_output(["Rscript", script, peer, file.name], text=True)
    score, seconds = output.split()
    return {"score": float(score), "seconds": float(seconds)}


def score_of(predictions: np.ndarray, task: Task) -> float:
    """Return the accuracy on the test rows, or their MSE over their variance."""
    if task.classes:
        return np.mean(predictions.ravel() == task.test_y)
    return np.mean((predictions - task.test_y) ** 2) / task.test_y.var()


def fit_timed(peer: str, task: Task) -> tuple[BaseEstimator, float]:
    """Return the fitted model, and the CPU seconds of fitting and tuning it."""
    started = time.process_time()
    model = ESTIMATORS[peer](task).fit(task.x, task.y)
    return model, time.process_time() - started


def measure(peer: str, task: Task) -> dict[str, float]:
    """Return the test score, and the CPU seconds of fitting and tuning alone."""
    if peer in IN_R:
        return measure_in_r(peer, task)
    model, seconds = fit_timed(peer, task)
    figures = {"seconds": seconds, "score": score_of(model.predict(task.test_x), task)}
    if task.classes and peer in NEURAL:
        figures["log_loss"] = metrics.log_loss(task.test_y, model.predict_proba(task.test_x), labels=model.classes_)
    if peer == "gp_ard":
        # It stores its rows, a weight for each, and the length scales.
        figures["parameters"] = (task.rows + 1) * (task.inputs + 1)
    return figures
