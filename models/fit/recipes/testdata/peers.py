"""Write peers.json: what SciPy and scikit-learn answer on one small table."""

import json

import numpy as np
from scipy.interpolate import RBFInterpolator
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

rng = np.random.default_rng(0)
x, new = rng.uniform(-1, 1, (30, 2)).round(3), rng.uniform(-1, 1, (6, 2)).round(3)
y = (np.sin(3 * x[:, 0]) + x[:, 1] ** 2 + 0.1 * rng.normal(size=30)).round(3)
z, z_new = (x - x.mean(0)) / x.std(0), (new - x.mean(0)) / x.std(0)
width = 0.5
process = GaussianProcessRegressor(ConstantKernel() * RBF([1, 1]) + WhiteKernel(0.1), normalize_y=True)
answers = {
    "rbf": y.mean() + RBFInterpolator(z, y - y.mean(), kernel="gaussian", epsilon=1 / (width * 2**0.5), degree=-1)(z_new),
    "spline": RBFInterpolator(z, y, kernel="thin_plate_spline")(z_new),
    "gp": process.fit(z, y).predict(z_new),
    "knn": KNeighborsRegressor(4).fit(z, y).predict(z_new),
    "linear": LinearRegression().fit(z, y).predict(z_new),
}
with open("peers.json", "w") as file:
    json.dump({"x": x.T.tolist(), "y": y.tolist(), "new": new.T.tolist(), "answers": {name: a.tolist() for name, a in answers.items()}}, file)
