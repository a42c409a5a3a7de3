package importer

import (
	"path/filepath"
	"testing"

	"basislab/internal/testenv"
)

func snippet(t *testing.T, name string) string { return string(readFile(t, "snippets/"+name)) }

const pythonRows = `
import numpy as np, pandas as pd
x = pd.DataFrame(np.random.default_rng(0).normal(3, 2, (50, 2)), columns=["p", "q"])
`

func TestTheSnippetsWriteWhatTheirNetworksCompute(t *testing.T) {
	for name, run := range map[string]func(t *testing.T, folder string) string{
		"scikit-learn": func(t *testing.T, folder string) string {
			return testenv.Python(t, folder, snippet(t, "scikit-learn.py")+pythonRows+`
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler
scaler = StandardScaler().fit(x)
z = scaler.transform(x)
mlp = MLPRegressor(hidden_layer_sizes=(3,), activation="tanh", solver="lbfgs", random_state=0).fit(z, x.p * x.q)
write_network(mlp, x.columns, "number.json", scaler)
x.assign(expected=mlp.predict(z)).to_csv("number.csv", index=False)
mlp = MLPClassifier(hidden_layer_sizes=(1,), activation="logistic", random_state=0).fit(x, x.p > x.q)
write_network(mlp, x.columns, "class.json")
x.assign(expected_p_True=mlp.predict_proba(x)[:, 1]).to_csv("class.csv", index=False)
`, "sklearn", "pandas")
		},
		"PyTorch": func(t *testing.T, folder string) string {
			return testenv.Python(t, folder, snippet(t, "PyTorch.py")+pythonRows+`
import torch
from torch import nn
torch.manual_seed(0)
model = nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1)).double()
write_network(model, x.columns, "number.json", mean=x.mean(), scale=x.std())
x.assign(expected=model(torch.tensor(((x - x.mean()) / x.std()).values)).detach()[:, 0]).to_csv("number.csv", index=False)
model = nn.Sequential(nn.Linear(2, 3, bias=False), nn.Sigmoid(), nn.Linear(3, 3)).double()
write_network(model, x.columns, "class.json", classes="abc")
x.assign(expected_p_b=model(torch.tensor(x.values)).softmax(1).detach()[:, 1]).to_csv("class.csv", index=False)
`, "torch", "pandas")
		},
		"nnet": func(t *testing.T, folder string) string {
			return testenv.R(t, folder, snippet(t, "nnet.R")+`
set.seed(1)
x <- data.frame(p = rnorm(50, 3, 2), q = rnorm(50))
z <- scale(x)
net <- nnet::nnet(y ~ ., data.frame(z, y = x$p * x$q), size = 1, linout = TRUE, decay = 0.1, trace = FALSE)
write_network(net, "number.json", z)
write.csv(cbind(x, expected = net$fitted.values[, 1]), "number.csv")
net <- nnet::nnet(y ~ ., cbind(x, y = cut(x$p + x$q, 3, c("a", "b", "c"))), size = 3, decay = 0.1, trace = FALSE)
write_network(net, "class.json")
write.csv(cbind(x, expected_p_b = net$fitted.values[, 2]), "class.csv")
`, "nnet", "jsonlite")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			run(t, folder)
			checkAnswers(t, filepath.Join(folder, "number.json"), 1e-9)
			checkAnswers(t, filepath.Join(folder, "class.json"), 1e-9)
		})
	}
}

func TestTheSnippetsWriteDeepNetworksOfAnyActivation(t *testing.T) {
	t.Run("scikit-learn", func(t *testing.T) {
		t.Parallel()
		folder := t.TempDir()
		testenv.Python(t, folder, snippet(t, "scikit-learn.py")+pythonRows+`
for name, settings in dict(default={}, deep=dict(hidden_layer_sizes=(5, 4, 3)), identity=dict(activation="identity")).items():
    mlp = MLPRegressor(max_iter=5, random_state=0, **settings).fit(x, x.p * x.q)
    write_network(mlp, x.columns, name + ".json")
    x.assign(expected=mlp.predict(x)).to_csv(name + ".csv", index=False)
`, "sklearn", "pandas")
		for _, name := range []string{"default", "deep", "identity"} {
			checkAnswers(t, filepath.Join(folder, name+".json"), 1e-9)
		}
	})
	t.Run("PyTorch", func(t *testing.T) {
		t.Parallel()
		folder := t.TempDir()
		testenv.Python(t, folder, snippet(t, "PyTorch.py")+pythonRows+`
torch.manual_seed(0)
steps = [nn.Linear(2, 6)]
for activation in (nn.ReLU(), nn.LeakyReLU(0.3), nn.ELU(0.5), nn.GELU(), nn.GELU("tanh"), nn.SiLU(), nn.Softplus(), nn.Tanh()):
    steps += [activation, nn.Dropout(), nn.Linear(6, 6)]
model = nn.Sequential(*steps[:-1], nn.Linear(6, 1)).double().eval()
write_network(model, x.columns, "deep.json")
x.assign(expected=model(torch.tensor(x.values)).detach()[:, 0]).to_csv("deep.csv", index=False)
`, "torch", "pandas")
		checkAnswers(t, filepath.Join(folder, "deep.json"), 1e-9)
	})
}

func TestAPoissonNetworkComesWithItsLink(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	testenv.Python(t, folder, snippet(t, "scikit-learn.py")+pythonRows+`
mlp = MLPRegressor(loss="poisson", hidden_layer_sizes=(3,), activation="tanh", solver="lbfgs", random_state=0)
write_network(mlp.fit(x, x.p.abs().round()), x.columns, "count.json")
x.assign(expected=mlp.predict(x)).to_csv("count.csv", index=False)
`, "sklearn", "pandas")
	checkAnswers(t, filepath.Join(folder, "count.json"), 1e-9)
}

func TestTheSnippetsRefuseWhatTheyWouldLose(t *testing.T) {
	const refuses = `
def refuses(reason, model, inputs=x.columns, **more):
    try:
        write_network(model, inputs, "network.json", **more)
    except ValueError as error:
        assert reason in str(error), error
    else:
        raise AssertionError("not refused: " + reason)
`
	t.Run("scikit-learn", func(t *testing.T) {
		t.Parallel()
		testenv.Python(t, t.TempDir(), snippet(t, "scikit-learn.py")+pythonRows+refuses+`
from sklearn.preprocessing import MinMaxScaler
small = dict(hidden_layer_sizes=(2,), activation="tanh", max_iter=2)
bent = MLPRegressor(**small).fit(x, x.p)
bent.out_activation_ = "relu"
refuses("not relu", bent)
refuses("one number or one class", MLPClassifier(**small).fit(x, (x > 3).astype(int)))
refuses("one number or one class", MLPRegressor(**small).fit(x, x))
refuses("StandardScaler", MLPRegressor(**small).fit(x, x.p), scaler=MinMaxScaler().fit(x))
refuses("in order", MLPRegressor(**small).fit(x, x.p), ["q", "p"])
`, "sklearn", "pandas")
	})
	t.Run("PyTorch", func(t *testing.T) {
		t.Parallel()
		testenv.Python(t, t.TempDir(), snippet(t, "PyTorch.py")+pythonRows+refuses+`
class Positive(nn.Sequential):
    def forward(self, rows):
        return super().forward(rows).exp()
refuses("more than its layers", Positive(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1)))
refuses("must be Linear", nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 1), nn.Sigmoid()))
refuses("torch.onnx.export", nn.Sequential(nn.Linear(2, 3), nn.Mish(), nn.Linear(3, 1)))
refuses("default settings", nn.Sequential(nn.Linear(2, 3), nn.Softplus(2), nn.Linear(3, 1)))
refuses("call eval()", nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Dropout(), nn.Linear(3, 1)))
`, "torch", "pandas")
	})
}

func TestTheRSnippetFindsEachColumnsScaling(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	testenv.R(t, folder, snippet(t, "nnet.R")+`
set.seed(1)
x <- transform(data.frame(p = rnorm(50, 3, 2), q = rnorm(50)), y = 100 + p * q)
z <- scale(x)
net <- nnet::nnet(y ~ q + p, data.frame(z), size = 2, linout = TRUE, decay = 0.1, trace = FALSE)
write_network(net, "network.json", z)
write.csv(cbind(x, expected = mean(x$y) + sd(x$y) * net$fitted.values[, 1]), "network.csv")
`, "nnet", "jsonlite")
	checkAnswers(t, filepath.Join(folder, "network.json"), 1e-9)
}
