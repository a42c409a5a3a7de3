package e2e

import (
	"net"
	"strings"
	"testing"

	"basislab/experiments/examples"
)

// startServerUnderAName serves plain HTTP at firefoxHost. The address must be known first, so a free port is found first.
func startServerUnderAName(t *testing.T) *server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_ = listener.Close()
	publicURL := "http://" + strings.Replace(address, "127.0.0.1", firefoxHost, 1)
	return startServer(t, "--addr", address, "--open", "--public-url", publicURL)
}

func TestTheMainJourneyInFirefoxOnPlainHTTPUnderAHostName(t *testing.T) {
	t.Parallel()
	const drawn = `[...document.querySelectorAll("[data-plot]")]
		.filter(figure => figure.querySelector(".canvas > svg")).map(figure => figure.dataset.plot).join(" ")`
	f := openFirefox(t)
	s := startServerUnderAName(t)
	f.visit(s.url)
	f.until("location.hostname === %q && !isSecureContext", firefoxHost)
	f.typeInto(".drop input", writeFile(t, "penguins.csv", examples.Find("penguins").CSV()))

	f.click(`[name="type:island"] [value="ignore"]`)
	f.wantText(".columns .ignored", "island")
	f.click("#fit")
	f.wantText("#verdict", "predicts body mass")
	f.until(drawn + ` === "answers residuals relevance path"`)
	f.until(`!document.querySelector('[data-plot="relevance"] svg').textContent.includes("island")`)
	f.click(`.tabs a[href$="regions"]`)
	f.until(drawn + ` === "surface regions territory tree stage timeline"`)

	f.click("#share")
	f.click("#create-link")
	link := f.until(`document.querySelector(".link input")?.value`).(string)
	wantPrefix(t, "the link", link, s.url+"/s/")
	// There is no navigator.clipboard here, and Copy must work all the same.
	f.click(".link [data-copy]")
	f.wantText(".link [data-copy]", "Copied")

	f.must("DeleteAllCookies", object{})
	f.visit(link)
	f.wantText(".eyebrow", "Shared without the data")
	f.until(drawn + `.startsWith("surface regions territory tree")`)
	f.click("#copy")
	f.until(`location.pathname.startsWith("/runs/")`)
	f.wantText("#verdict", "predicts body mass")
}
