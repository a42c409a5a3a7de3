import json


def write_network(mlp, inputs, path, scaler=None):
    """mlp is an MLPRegressor or MLPClassifier; scaler is its StandardScaler, if it has one."""
    assert len(mlp.coefs_) == 2, "Basis Lab reads networks with one hidden layer"
    network = {
        "activation": mlp.activation,
        "inputs": list(inputs),
        "hidden_weights": mlp.coefs_[0].T.tolist(),
        "hidden_bias": mlp.intercepts_[0].tolist(),
        "output_weights": mlp.coefs_[1].T.tolist(),
        "output_bias": mlp.intercepts_[1].tolist(),
    }
    if hasattr(mlp, "classes_"):
        network["classes"] = [str(label) for label in mlp.classes_]
    if scaler is not None and scaler.with_mean:
        network["input_mean"] = scaler.mean_.tolist()
    if scaler is not None and scaler.with_std:
        network["input_scale"] = scaler.scale_.tolist()
    with open(path, "w") as file:
        json.dump(network, file)
