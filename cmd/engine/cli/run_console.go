package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"time"

	"example.com/waybill/engine/console"
)

func (r *runner) startConsole() (stop func(), err error) {
	address := cmp.Or(r.flags.listen, os.Getenv("ENGINE_LISTEN"))
	if address == "off" {
		return func() {}, nil
	}
	listener, err := console.Listen(address)
	if err != nil {
		return nil, fmt.Errorf("the console cannot listen: %w", err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-r.engine.Ready():
			fmt.Fprintln(w, "ready")
		default:
			http.Error(w, "starting", http.StatusServiceUnavailable)
		}
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	r.log.Info("console", "url", "http://"+listener.Addr().String())
	return func() { _ = server.Close() }, nil
}
