import json
from collections.abc import Iterable

from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler


def write_network(
    mlp: MLPRegressor | MLPClassifier, inputs: Iterable[str], path: str, scaler: StandardScaler | None = None
) -> None:
    """scaler is the one that the inputs went through, if any. For other steps, export the pipeline with skl2onnx."""
    inputs = list(inputs)
    classifies = hasattr(mlp, "classes_")
    if not classifies and mlp.out_activation_ not in ("identity", "exp"):
        raise ValueError(f"a regression's output must be linear or exponential, not {mlp.out_activation_}")
    if mlp.n_outputs_ > 1 and mlp.out_activation_ != "softmax":
        raise ValueError("the network must predict one number or one class")
    if scaler is not None and type(scaler) is not StandardScaler:
        raise ValueError("the scaler must be a StandardScaler")
    for step in (scaler, mlp):
        fitted = list(getattr(step, "feature_names_in_", inputs))
        if fitted != inputs:
            raise ValueError(f"the inputs must be those that were fitted, in order: {fitted}")
    *hidden, output = [{"weights": w.T.tolist(), "bias": b.tolist()} for w, b in zip(mlp.coefs_, mlp.intercepts_)]
    network = {
        "activation": mlp.activation,
        "inputs": [str(name) for name in inputs],
        "hidden_layers": hidden,
        "output_weights": output["weights"],
        "output_bias": output["bias"],
    }
    if mlp.activation == "identity":  # a leaky ReLU that lets everything through
        network.update(activation="leaky_relu", alpha=1)
    if mlp.out_activation_ == "exp":  # loss="poisson"
        network["link"] = "log"
    if classifies:
        network["classes"] = [str(label) for label in mlp.classes_]
    if scaler is not None and scaler.with_mean:
        network["input_mean"] = scaler.mean_.tolist()
    if scaler is not None and scaler.with_std:
        network["input_scale"] = scaler.scale_.tolist()
    with open(path, "w") as file:
        json.dump(network, file)
