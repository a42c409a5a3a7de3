import json

import torch
from torch import nn
from torch.nn import functional


class ConvertedBlock(nn.Module):
    """An MLP block whose units are radial, from the file that Basis Lab converted.

    It takes what reaches the block before its normalisation, and returns what the block adds. For GPT-2:

        layer.ln_2, layer.mlp = nn.Identity(), ConvertedBlock("converted.safetensors")

    It works in single precision, whatever the rest of the model does:
    large Gaussians cancel, and half precision would lose what remains.
    """

    def __init__(self, path: str) -> None:
        super().__init__()
        with open(path, "rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            data = bytearray(file.read())
        self.about = header.pop("__metadata__")
        for name, entry in header.items():
            start, end = entry["data_offsets"]
            # Bits that are held as integers follow the model to its device, but no cast rounds them.
            self.register_buffer(name, torch.frombuffer(data[start:end], dtype=torch.int32).reshape(entry["shape"]))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return self.outputs(self.onto_sphere(x.float())).to(x.dtype)

    def outputs(self, u: torch.Tensor) -> torch.Tensor:
        w = {name: bits.view(torch.float32) for name, bits in self.named_buffers()}
        squares = 2 - 2 * u @ w["centres"].T  # of each row's distance from each centre
        if self.about["form"] == "radial":
            units = self.activate(w["peaks"] - w["rates"] * squares)
        else:
            units = w["constants"]
            for height, scale in zip(w["heights"].T, w["scales"].T, strict=True):
                units = units + height * torch.exp(-scale * (squares - w["nearest"]))
        if "up_centres" in w:
            units = units * (w["up_peaks"] - w["up_rates"] * (2 - 2 * u @ w["up_centres"].T))
        return functional.linear(units, w["down_weight"], w["down_bias"])

    def onto_sphere(self, x: torch.Tensor) -> torch.Tensor:
        how, epsilon, radius = self.about["map"], float(self.about["epsilon"]), float(self.about["radius"])
        if how == "layer-norm":
            x = x - x.mean(-1, keepdim=True)
        square = x.square().sum(-1, keepdim=True)
        if how in ("layer-norm", "rms-norm"):
            return x / (square + epsilon).sqrt().clamp_min(1e-30)
        if how == "normalise":
            return x / square.sqrt().clamp_min(max(epsilon, 1e-30))
        if self.about["form"] == "radial":
            return x / radius
        return x / square.sqrt().clamp_min(radius)  # Gaussians soar beyond the sphere, so a row there is drawn in to it.

    def activate(self, z: torch.Tensor) -> torch.Tensor:
        name, alpha = self.about["activation"], float(self.about["alpha"])
        if name in ("leaky_relu", "elu"):
            return getattr(functional, name)(z, alpha)
        if name == "gelu_tanh":
            return functional.gelu(z, approximate="tanh")
        if name == "relu2":
            return functional.relu(z).square()
        return getattr(functional, name)(z)
