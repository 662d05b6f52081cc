package sftpserver

import (
	"errors"
	"slices"

	"github.com/pkg/sftp"
)

// Op is a kind of request.
type Op string

// The requests that hooks see. Create opens a file write-only, and Open opens it read-only.
const (
	Create        Op = "create"
	Open          Op = "open"
	OpenReadWrite Op = "open-read-write"
	Read          Op = "read"
	Write         Op = "write"
	Close         Op = "close"
	Stat          Op = "stat"
	Setstat       Op = "setstat"
	List          Op = "list"
	Rename        Op = "rename"
	Remove        Op = "remove"
	Mkdir         Op = "mkdir"
	Rmdir         Op = "rmdir"
)

// Request is what a client asked for.
type Request struct {
	Op Op
	// Path, and a rename's Target, start with a slash.
	Path, Target string
	// Gone is closed when the connection ends. A hook stalls a request by waiting for it.
	Gone <-chan struct{}
}

// Hook sees requests, from several goroutines at once. Its error is the client's answer, unless it is ErrCut.
type Hook func(Request) error

// ErrCut makes the server hang up without an answer.
var ErrCut = errors.New("connection cut")

// Refuse returns a Before hook that answers "permission denied" to the given requests.
func Refuse(ops ...Op) Hook {
	return func(request Request) error {
		if slices.Contains(ops, request.Op) {
			return sftp.ErrSSHFxPermissionDenied
		}
		return nil
	}
}

// run carries out a request between the hooks.
func (h *handlers) run(op Op, r *sftp.Request, work func() error) error {
	request := Request{Op: op, Path: r.Filepath, Target: r.Target, Gone: h.gone}
	if err := h.call(h.server.options.Before, request); err != nil {
		return err
	}
	err := work()
	if hookErr := h.call(h.server.options.After, request); hookErr != nil {
		return hookErr
	}
	return err
}

func (h *handlers) call(hook Hook, request Request) error {
	if hook == nil {
		return nil
	}
	err := hook(request)
	if errors.Is(err, ErrCut) {
		_ = h.socket.Close()
	}
	return err
}
