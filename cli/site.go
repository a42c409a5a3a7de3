package cli

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"basislab/internal/lab"
)

// site is the names under which the server is reached.
type site struct {
	listening string   // the host of --addr
	public    *url.URL // nil without --public-url
}

func newSite(addr, publicURL string) (s site, err error) {
	if s.listening, _, err = net.SplitHostPort(addr); err != nil {
		return s, fmt.Errorf("--addr takes a host and a port, such as 127.0.0.1:8080, not %q", addr)
	}
	if publicURL != "" {
		s.public, err = url.Parse(strings.TrimSuffix(publicURL, "/"))
		if err != nil || s.public.Scheme != "http" && s.public.Scheme != "https" || s.public.Host == "" || s.public.String() != s.public.Scheme+"://"+s.public.Host {
			return s, fmt.Errorf("--public-url takes an address with no path, such as https://lab.example.org, not %q", publicURL)
		}
	}
	return s, nil
}

// private reports whether only this computer can reach the server.
func (s site) private() bool { return s.public == nil && lab.IsLoopback(s.listening) }

func (s site) everywhere() bool {
	address, _ := netip.ParseAddr(s.listening)
	return s.listening == "" || address.IsUnspecified()
}

// address is where to send a user.
func (s site) address(port string) string {
	switch {
	case s.public != nil:
		return s.public.String()
	case s.everywhere():
		return "http://localhost:" + port
	}
	return "http://" + net.JoinHostPort(s.listening, port)
}

// answersTo reports whether a Host header is one of ours. A foreign name that
// points here would let another site's scripts read our answers (DNS rebinding).
func (s site) answersTo(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	if lab.IsLoopback(host) || host != "" && strings.EqualFold(host, s.listening) || s.public != nil && strings.EqualFold(host, s.public.Hostname()) {
		return true
	}
	machine, _ := os.Hostname()
	_, notAddress := netip.ParseAddr(host)
	return s.everywhere() && (notAddress == nil || strings.EqualFold(host, machine))
}

// origin is the start of the links in the answer to a request.
func (s site) origin(r *http.Request) string {
	if s.public != nil {
		return s.public.String()
	}
	return "http://" + r.Host
}
