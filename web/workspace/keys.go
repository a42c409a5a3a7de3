package workspace

import "basislab/internal/lab"

func describeKey(key lab.Key) string {
	what := "Browser or API key"
	switch key.Kind {
	case lab.BrowserKey:
		what = "Browser"
	case lab.APIKey:
		what = "API key"
	case lab.OperatorKey:
		what = "Key from the operator"
	case lab.UnusedLink:
		what = "One-time link, not yet used"
	}
	if key.Name == "" {
		return what
	}
	return what + ": " + key.Name
}

func revocationQuestion(key lab.Key) string {
	if key.Current {
		return "Revoke this browser’s own key? You will need one of the other keys to open the workspace again."
	}
	if key.Kind == lab.UnusedLink {
		return "Revoke this link? It will open nothing."
	}
	return "Revoke this key? Whoever holds it is shut out, and the unused links that it made stop working."
}
