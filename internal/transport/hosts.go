package transport

import (
	"net/netip"
	"strings"
)

// IsLoopback reports whether a host name reaches this computer only.
func IsLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
