package server

import (
	"os"
	"testing"
)

func TestAMalformedAddressIsRefused(t *testing.T) {
	cases := []struct{ addr, public string }{
		{"8080", ""},
		{":8080", "lab.example"},
		{":8080", "ftp://lab.example"},
		{":8080", "https://lab.example/lab"},
		{":8080", "https://lab.example?x=1"},
		{":8080", "https://user@lab.example"},
	}
	for _, c := range cases {
		if _, err := NewSite(c.addr, c.public); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

func TestASiteKnowsItsAddressAndItsNames(t *testing.T) {
	machine := must(os.Hostname())
	cases := []struct {
		addr, public, address string
		private               bool
		ours, foreign         []string
	}{
		{
			addr: "127.0.0.1:0", address: "http://127.0.0.1:80", private: true,
			ours:    []string{"LocalHost:80", "127.0.0.1", "[::1]:80"},
			foreign: []string{"", "192.0.2.1", "localhost.example"},
		},
		{
			addr: "0.0.0.0:0", address: "http://localhost:80",
			ours:    []string{"localhost", "192.0.2.1:80", machine},
			foreign: []string{"", "other.example"},
		},
		{
			addr: "lab.example:0", address: "http://lab.example:80",
			ours:    []string{"LAB.example:80"},
			foreign: []string{"192.0.2.1", "other.example"},
		},
		{
			addr: "127.0.0.1:0", public: "https://lab.example/", address: "https://lab.example",
			ours:    []string{"lab.example", "localhost"},
			foreign: []string{"other.lab.example"},
		},
	}
	for _, c := range cases {
		site := must(NewSite(c.addr, c.public))
		if site.Address("80") != c.address || site.Private() != c.private {
			t.Errorf("%s %s has the address %s, and private is %v", c.addr, c.public, site.Address("80"), site.Private())
		}
		for _, host := range c.ours {
			if !site.answersTo(host) {
				t.Errorf("%s does not answer to %q", c.address, host)
			}
		}
		for _, host := range c.foreign {
			if site.answersTo(host) {
				t.Errorf("%s answers to %q", c.address, host)
			}
		}
	}
}
