// Package tdstest is a scripted stand-in for SQL Server. It speaks enough of the TDS protocol for the real driver to
// log in, run transactions and read results, but runs no T-SQL: a handler decides each answer, and each fault.
package tdstest

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"sync"
)

// Step is a kind of request.
type Step string

// A connection goes through Login, then any number of transactions, then Close.
const (
	Login    Step = "login"
	Setup    Step = "setup" // a SET statement; the driver sends one before each transaction
	Begin    Step = "begin"
	Query    Step = "query"
	Commit   Step = "commit"
	Rollback Step = "rollback"
	// Close reports that the connection has ended, which rolls back its transaction. Its reply is not used.
	Close Step = "close"
)

// Request is what a client asks for.
type Request struct {
	// Connection numbers the connections from 1.
	Connection int
	Step       Step
	// Text is a procedure's name or SQL.
	Text string
	// Parameters are by name, without the @.
	Parameters map[string]string
}

// Reply is the answer to a request. The zero value is plain success.
type Reply struct {
	Sets []ResultSet
	// Error follows the sets.
	Error        *Error
	ReturnStatus int32
	Fault        Fault
}

// Error is an error as SQL Server reports it, with severity 16.
type Error struct {
	Number  int32
	Message string
}

// Fault breaks the connection instead of giving the whole answer. Whether the request took effect is up to the handler.
type Fault int

// The faults.
const (
	NoFault     Fault = iota
	Drop              // hang up without answering
	DropHalfway       // hang up after half of the answer
	Stall             // say nothing until the client hangs up
)

// Server listens on loopback.
type Server struct {
	listener net.Listener
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Start serves connections until Close. Each connection calls handle from its own goroutine. With a TLS configuration
// the server encrypts if the client asks; without one it answers that it cannot.
func Start(config *tls.Config, handle func(Request) Reply) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{listener: listener, stop: stop}
	s.running.Go(func() {
		for id := 1; ; id++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			c := &connection{id: id, stream: conn, config: config, handle: handle}
			s.running.Go(func() {
				defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
				c.serve()
				handle(Request{Connection: id, Step: Close})
				_ = conn.Close()
			})
		}
	})
	return s, nil
}

// Port is the port that the server listens on.
func (s *Server) Port() int { return s.listener.Addr().(*net.TCPAddr).Port }

// ConnectionString reaches the server without encryption.
func (s *Server) ConnectionString() string {
	return fmt.Sprintf("Server=127.0.0.1,%d;User Id=waybill;Password=stand-in-password;Encrypt=disable", s.Port())
}

// Close hangs up on every client and waits for the handlers to return.
func (s *Server) Close() {
	_ = s.listener.Close()
	s.stop()
	s.running.Wait()
}

type connection struct {
	id     int
	stream net.Conn
	config *tls.Config
	handle func(Request) Reply
}

// serve returns when the connection is of no more use.
func (c *connection) serve() {
	if c.prelogin() != nil {
		return
	}
	for {
		kind, payload, err := readMessage(c.stream)
		if err != nil {
			return
		}
		answer, fault := done(nil, doneAttention), NoFault
		if kind != attentionPacket {
			request := decode(kind, payload)
			request.Connection = c.id
			reply := c.handle(request)
			answer, fault = encode(request.Step, reply), reply.Fault
		}
		packets := frame(replyPacket, answer)
		switch fault {
		case NoFault:
			_, _ = c.stream.Write(packets) // the next read fails too
			continue
		case DropHalfway:
			_, _ = c.stream.Write(packets[:len(packets)/2])
		case Stall:
			_, _ = io.Copy(io.Discard, c.stream)
		}
		return
	}
}
