package operations

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/waybill/dsl"
	"example.com/waybill/engine/store"
)

// Status answers "is anything stuck?".
type Status struct {
	Store string `json:"store"`
	// Stuck says that some port needs attention.
	Stuck bool `json:"stuck"`
	// Held says why send ports wait after a restore, or is empty.
	Held string `json:"held,omitempty"`
	// Documents counts, for the whole store, those that need a person, up to MaxLimit of each state: in doubt, rejected or overdue.
	Documents map[store.DocumentState]int `json:"documents"`
	// Nodes is empty when no engine is running.
	Nodes []Node `json:"nodes"`
	// Applications that need attention come first, and so do their ports.
	Applications []Application `json:"applications"`
}

// Node is a running engine.
type Node struct {
	ID            int64     `json:"id"`
	Name          string    `json:"name"`
	Started       time.Time `json:"started"`
	Configuration string    `json:"configuration"`
	// Differs says that it runs other flows than most nodes do.
	Differs bool `json:"differs"`
}

// Application is a flow's ports.
type Application struct {
	Name  string `json:"id"`
	Flow  string `json:"flow"`
	Stuck bool   `json:"stuck"`
	Ports []Port `json:"ports"`
}

// PortState is whether a port works.
type PortState string

// A held port waits after a restore, a blocked one is ordered and waits for a person, and a removed one is no longer
// in its flow but still has work. Failing is a receive port with a problem, or a port with retries.
const (
	PortStarted PortState = "started"
	PortFailing PortState = "failing"
	PortBlocked PortState = "blocked"
	PortStopped PortState = "stopped"
	PortHeld    PortState = "held"
	PortRemoved PortState = "removed"
)

// Port is how a port or a batch is doing.
type Port struct {
	// ID is "Application/Port".
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Kind    string    `json:"kind"`
	Adapter string    `json:"adapter,omitempty"`
	Clock   bool      `json:"clock,omitempty"`
	State   PortState `json:"state"`
	Stuck   bool      `json:"stuck"`
	Counts
	// Done counts finished deliveries and Failed failed attempts, since the store was made.
	Done   int64 `json:"done"`
	Failed int64 `json:"failed"`
	// Elements is what waits in a batch.
	Elements int `json:"elements,omitempty"`

	OldestWaiting time.Time `json:"oldest_waiting,omitzero"`
	NextAttempt   time.Time `json:"next_attempt,omitzero"`
	LastDone      time.Time `json:"last_done,omitzero"`
	LastTick      time.Time `json:"last_tick,omitzero"`
	NextTick      time.Time `json:"next_tick,omitzero"`
	LastError     string    `json:"last_error,omitempty"`
	LastErrorAt   time.Time `json:"last_error_at,omitzero"`
	// Problem is what keeps a receive port from its source, or a batch from releasing, now.
	Problem string `json:"problem,omitempty"`
}

// Counts is unfinished work by state.
type Counts struct {
	Ready     int `json:"ready"`
	Running   int `json:"running"`
	Retrying  int `json:"retrying"`
	Suspended int `json:"suspended"`
	InDoubt   int `json:"in_doubt"`
	SetAside  int `json:"set_aside"`
}

func (c *Counts) add(state store.State, count int) {
	*map[store.State]*int{store.Ready: &c.Ready, store.Running: &c.Running, store.Retrying: &c.Retrying,
		store.Suspended: &c.Suspended, store.InDoubt: &c.InDoubt, store.SetAside: &c.SetAside}[state] += count
}

// Parked counts what waits for a person.
func (c Counts) Parked() int { return c.Suspended + c.InDoubt + c.SetAside }

// Total counts all of it.
func (c Counts) Total() int { return c.Ready + c.Running + c.Retrying + c.Parked() }

// Status reads the state of every port and node.
func (o *Operations) Status(ctx context.Context) (Status, error) {
	status := Status{Store: o.store.Name(), Applications: []Application{}}
	header, headerErr := o.store.Header(ctx)
	ports, portsErr := o.ports(ctx)
	depths, depthsErr := o.store.QueueDepths(ctx)
	nodes, nodesErr := o.Nodes(ctx)
	documents, documentsErr := o.store.CountTroubled(ctx, []store.DocumentState{store.Doubted, store.Rejected, store.Overdue}, MaxLimit)
	if err := cmp.Or(headerErr, portsErr, depthsErr, nodesErr, documentsErr); err != nil {
		return status, err
	}
	if status.Nodes, status.Documents = nodes, documents; header.Held || header.Backup {
		status.Held = store.RestoredReason
	}
	var errs error
	for _, stored := range ports {
		stored.Held = status.Held != "" && is(&stored, dsl.SendPort)
		var content store.BatchContent
		if is(&stored, dsl.BatchPort) {
			var err error
			content, err = o.store.BatchContent(ctx, stored.Name)
			errs = errors.Join(errs, err)
		}
		port := portStatus(&stored, depths, content)
		if (stored.Removed || port.Name == store.EventsPort) && port.Total()+port.Elements == 0 {
			continue
		}
		if last := len(status.Applications) - 1; last < 0 || status.Applications[last].Name != stored.Application {
			status.Applications = append(status.Applications, Application{Name: stored.Application, Flow: stored.Flow})
		}
		application := &status.Applications[len(status.Applications)-1]
		application.Ports = append(application.Ports, port)
		application.Stuck, status.Stuck = application.Stuck || port.Stuck, status.Stuck || port.Stuck
	}
	for _, application := range status.Applications {
		slices.SortStableFunc(application.Ports, func(a, b Port) int {
			return cmp.Or(trueFirst(a.Parked() > 0, b.Parked() > 0), trueFirst(a.Stuck, b.Stuck), kindOrder(a.Kind)-kindOrder(b.Kind))
		})
	}
	slices.SortStableFunc(status.Applications, func(a, b Application) int { return trueFirst(a.Stuck, b.Stuck) })
	return status, errs
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func kindOrder(kind string) int { return strings.Index("receive batch send internal", kind) }

func portStatus(p *store.Port, depths []store.QueueDepth, content store.BatchContent) Port {
	port := Port{ID: p.Name, Name: shortName(p.Name), Kind: p.Kind, Adapter: p.Adapter, Clock: p.Clock, Done: p.Done, Failed: p.Failed,
		Elements: content.Elements, OldestWaiting: content.Oldest, LastDone: p.LastDone, LastError: p.LastError, LastErrorAt: p.LastErrorAt, Problem: p.Problem}
	if p.Clock {
		if port.LastTick = p.LastDone; !p.Stopped && !p.Removed {
			port.NextTick = p.NextTick
		}
	}
	for _, depth := range depths {
		if depth.Port != p.Name {
			continue
		}
		port.add(depth.State, depth.Count)
		port.OldestWaiting = earlier(port.OldestWaiting, depth.Oldest)
		port.NextAttempt = earlier(port.NextAttempt, depth.Due)
	}
	switch {
	case p.Removed:
		port.State = PortRemoved
	case p.Stopped:
		port.State = PortStopped
	case p.Held:
		port.State = PortHeld
	case p.Ordered && port.Suspended+port.InDoubt > 0:
		port.State = PortBlocked
	case p.Problem != "" || port.Retrying > 0:
		port.State = PortFailing
	default:
		port.State = PortStarted
	}
	port.Stuck = port.Parked() > 0 || port.State != PortStarted && port.State != PortStopped
	return port
}

// earlier treats the zero time as none.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Nodes lists the engines that are running on the store. With none, an action waits until one starts.
func (o *Operations) Nodes(ctx context.Context) ([]Node, error) {
	nodes, err := o.store.Nodes(ctx)
	votes, usual := map[string]int{}, ""
	for _, node := range nodes {
		votes[node.Configuration]++
	}
	for _, node := range nodes {
		if votes[node.Configuration] > votes[usual] {
			usual = node.Configuration
		}
	}
	return convert(nodes, func(n *store.Node) Node {
		return Node{ID: n.ID, Name: n.Name, Started: n.Started, Configuration: n.Configuration, Differs: n.Configuration != usual}
	}), err
}
