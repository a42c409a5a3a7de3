package server

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"basislab/internal/transport"
)

// Site is the names under which the server is reached.
type Site struct {
	// listenHost is the host of --addr.
	listenHost string
	// public is nil without --public-url.
	public *url.URL
}

// NewSite checks the address to listen on, and the public one, which may be empty.
func NewSite(addr, publicURL string) (Site, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return Site{}, fmt.Errorf("--addr takes a host and a port, such as 127.0.0.1:8080, not %q", addr)
	}
	if publicURL == "" {
		return Site{listenHost: host}, nil
	}
	public, err := url.Parse(strings.TrimSuffix(publicURL, "/"))
	if err != nil || !isOrigin(public) {
		return Site{}, fmt.Errorf("--public-url takes an address with no path, such as https://lab.example.org, not %q",
			publicURL)
	}
	return Site{listenHost: host, public: public}, nil
}

// isOrigin reports whether a URL is a web scheme and a host, and nothing more.
func isOrigin(u *url.URL) bool {
	isWeb := u.Scheme == "http" || u.Scheme == "https"
	return isWeb && u.Host != "" && u.String() == u.Scheme+"://"+u.Host
}

// Private reports whether only this computer can reach the server.
func (s Site) Private() bool { return s.public == nil && transport.IsLoopback(s.listenHost) }

// Address is where to send a user, once the server listens on a port.
func (s Site) Address(port string) string {
	switch {
	case s.public != nil:
		return s.public.String()
	case s.listensEverywhere():
		return "http://localhost:" + port
	}
	return "http://" + net.JoinHostPort(s.listenHost, port)
}

func (s Site) listensEverywhere() bool {
	if s.listenHost == "" {
		return true
	}
	address, err := netip.ParseAddr(s.listenHost)
	return err == nil && address.IsUnspecified()
}

// answersTo reports whether a Host header is one of ours. A foreign name that
// points here would let another site's scripts read our answers (DNS rebinding).
func (s Site) answersTo(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	switch {
	case transport.IsLoopback(host):
		return true
	case host != "" && strings.EqualFold(host, s.listenHost):
		return true
	case s.public != nil && strings.EqualFold(host, s.public.Hostname()):
		return true
	}
	return s.listensEverywhere() && (isIPAddress(host) || isMachineName(host))
}

func isIPAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func isMachineName(host string) bool {
	machine, err := os.Hostname()
	return err == nil && strings.EqualFold(host, machine)
}

// origin is the start of the links in the answer to a request.
func (s Site) origin(r *http.Request) string {
	if s.public != nil {
		return s.public.String()
	}
	return "http://" + r.Host
}
