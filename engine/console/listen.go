package console

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
)

// DefaultAddress is where the console listens unless told otherwise.
const DefaultAddress = "127.0.0.1:8480"

// Access says who may reach the console, and how. The zero value admits this machine alone.
type Access struct {
	// Address is HOST:PORT. With none, DefaultAddress is used or, if that is taken, a free loopback port.
	Address string
	// UsersFile turns sign-in on.
	UsersFile string
	// CertFile and KeyFile turn TLS on.
	CertFile, KeyFile string
	// ProxyURL says that a proxy ends TLS, and under which URL.
	ProxyURL string
}

// door is an Access that has been checked and opened.
type door struct {
	Access
	listener    net.Listener
	proxy       *url.URL
	certificate atomic.Pointer[tls.Certificate]
}

func openDoor(access Access) (*door, error) {
	d := &door{Access: access}
	err := d.check()
	if err != nil {
		return nil, err
	}
	d.listener, err = net.Listen("tcp", cmp.Or(d.Address, DefaultAddress))
	if err != nil && d.Address == "" {
		d.listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen, or turn the console off with --listen off", err)
	}
	if d.CertFile != "" {
		d.listener = tls.NewListener(d.listener, &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			// While a renewal is half written, the last good pair serves.
			_ = d.loadCertificate()
			return d.certificate.Load(), nil
		}})
	}
	return d, nil
}

func (d *door) check() error {
	host, _, err := net.SplitHostPort(cmp.Or(d.Address, DefaultAddress))
	switch {
	case err != nil:
		return fmt.Errorf("--listen takes HOST:PORT, such as %s, or off; not %q", DefaultAddress, d.Address)
	case (d.CertFile == "") != (d.KeyFile == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case d.UsersFile == "" && (!isLoopback(host) || d.ProxyURL != ""):
		return fmt.Errorf("other machines could reach it at %s, so it needs sign-in: create a file with `engine users add` and pass it as --users", cmp.Or(d.ProxyURL, d.Address))
	case !isLoopback(host) && !d.encrypted():
		return fmt.Errorf("passwords would reach %s in the clear: give --tls-cert and --tls-key or, if a proxy ends TLS, --behind-proxy with its URL", d.Address)
	}
	if d.ProxyURL != "" {
		if d.proxy, err = url.Parse(d.ProxyURL); err != nil || d.proxy.Hostname() == "" || !strings.EqualFold(strings.TrimSuffix(d.ProxyURL, "/"), "https://"+d.proxy.Host) {
			return errors.New("--behind-proxy takes the URL that people open, with https and no path, such as https://waybill.example.com")
		}
	}
	if d.UsersFile != "" {
		if users, err := readUsers(d.UsersFile); err != nil || len(users) == 0 {
			return cmp.Or(err, fmt.Errorf("%s has no users; add one with `engine users add`", d.UsersFile))
		}
	}
	if d.CertFile != "" {
		return d.loadCertificate()
	}
	return nil
}

func (d *door) loadCertificate() error {
	certificate, err := tls.LoadX509KeyPair(d.CertFile, d.KeyFile)
	if err != nil {
		return fmt.Errorf("certificate %s with key %s: %w", d.CertFile, d.KeyFile, err)
	}
	d.certificate.Store(&certificate)
	return nil
}

func (d *door) encrypted() bool { return d.CertFile != "" || d.ProxyURL != "" }

func (d *door) url() string {
	if d.CertFile != "" {
		return "https://" + d.listener.Addr().String()
	}
	return "http://" + d.listener.Addr().String()
}

// answersTo keeps out a page from elsewhere whose name has been pointed at this machine. That takes a name,
// so with sign-in any IP address will do.
func (d *door) answersTo(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	certificate := d.certificate.Load()
	return isLoopback(host) || d.UsersFile != "" && net.ParseIP(host) != nil ||
		d.proxy != nil && strings.EqualFold(host, d.proxy.Hostname()) ||
		certificate != nil && certificate.Leaf.VerifyHostname(host) == nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
