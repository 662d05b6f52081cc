package console

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
)

// DefaultAddress is where the console listens unless told otherwise.
const DefaultAddress = "127.0.0.1:8480"

// Listen opens an address. With none it takes the default or, if another engine has that, a free loopback port.
func Listen(address string) (net.Listener, error) {
	if address == "" {
		if listener, err := net.Listen("tcp", DefaultAddress); err == nil {
			return listener, nil
		}
		address = "127.0.0.1:0"
	}
	host, _, err := net.SplitHostPort(address)
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("the console listens on a loopback address such as %s, not on %s", DefaultAddress, address)
	}
	return net.Listen("tcp", address)
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
