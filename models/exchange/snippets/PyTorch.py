import json


def write_network(model, inputs, path, classes=None, mean=None, scale=None):
    """model is Sequential(Linear, Sigmoid or Tanh, Linear), fed (x - mean) / scale if those are given."""
    hidden, activation, output = model
    network = {
        "activation": type(activation).__name__,
        "inputs": list(inputs),
        "hidden_weights": hidden.weight.tolist(),
        "hidden_bias": hidden.bias.tolist(),
        "output_weights": output.weight.tolist(),
        "output_bias": output.bias.tolist(),
    }
    if classes is not None:
        network["classes"] = [str(label) for label in classes]
    if mean is not None:
        network["input_mean"] = [float(v) for v in mean]
    if scale is not None:
        network["input_scale"] = [float(v) for v in scale]
    with open(path, "w") as file:
        json.dump(network, file)
