package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/waybill/dsl/codec"
	"example.com/waybill/engine/store"
)

// admit adds a message to a batch in the transaction that publishes it, so that no later release can overtake it.
func (j *job) admit(ctx context.Context, to *port, p parcel, body store.Body) error {
	cause := j.refusal(to, &p)
	if cause == nil {
		j.commit.Members = append(j.commit.Members, store.Member{Batch: to.key, Run: j.delivery.Run, Started: j.delivery.Started, Piece: p.Piece, Body: body})
		return nil
	}
	relationship, kind, key := to.Batch.Identify(to.Application.MessageTypes[p.Type], p.Body)
	id, err := j.park(ctx, to, p, progress{}, store.SetAside, cmp.Or(key, pieceLabel(&p)), cause)
	if err == nil && relationship != "" && key != "" {
		j.commit.Asides = append(j.commit.Asides, store.AsideDocument{Document: Document{Kind: kind, Key: key}, Relationship: relationship,
			Port: to.key, Run: j.delivery.Run, Delivery: id, Cause: j.describe(cause)})
	}
	return err
}

func (j *job) refusal(to *port, p *parcel) error {
	rules := to.Batch
	switch {
	case to.queue.ended.Load() || !rules.Until.IsZero() && j.engine.options.Now().After(rules.Until):
		return fmt.Errorf("batch %s is past the end of its activation range", to.Name)
	case rules.Bytes > 0 && int64(len(p.Body)) > rules.Bytes:
		return fmt.Errorf("it has %d bytes, and batch %s holds at most %d", len(p.Body), to.Name, rules.Bytes)
	}
	return j.engine.guard(func() error { return rules.Admit(p.Body) }, Permanent)
}

// readmit takes a resumed element, or a released batch that nobody subscribed to.
func (j *job) readmit(ctx context.Context) error {
	if j.progress.Unrouted {
		return j.runInbound(ctx)
	}
	if err := j.admit(ctx, j.port, j.parcel, j.delivery.Body); err != nil {
		return err
	}
	j.report.quiet = true
	return j.finish()
}

func (e *Engine) releaseBatches(q *queue) {
	for {
		began := time.Now()
		released, err := e.review(e.intake, q.port)
		if err != nil && e.intake.Err() == nil && e.store.Trouble() == nil {
			e.log.Error("cannot release a batch", "batch", q.port, "error", err)
		}
		// Looking at a large batch that is not due must stay a small part of the work.
		if !released && !sleep(e.intake, min(5*time.Since(began), 2*time.Second), nil) || !sleep(e.intake, 500*time.Millisecond, q.review) {
			return
		}
	}
}

// review makes every release of a batch that is due, and reports whether there was one.
func (e *Engine) review(ctx context.Context, name string) (released bool, err error) {
	plan := e.usePlan()
	defer plan.users.Done()
	p := plan.ports[name]
	if p == nil || p.Batch == nil {
		return false, nil
	}
	p.queue.reviewing.Lock()
	defer p.queue.reviewing.Unlock()
	for try := 1; ; try++ {
		due, err := e.dueReleases(ctx, p)
		for _, release := range due {
			if err = e.release(ctx, plan, p, release); err != nil {
				break
			}
			released = true
		}
		if !errors.Is(err, store.ErrRace) || try == raceLimit {
			return released, err
		}
	}
}

func (e *Engine) dueReleases(ctx context.Context, p *port) ([]store.Release, error) {
	state, err := e.store.Port(ctx, p.key)
	if err != nil {
		return nil, err
	}
	now, rules := e.options.Now(), p.Batch
	view := batchView{rules: rules, holdOnInvalid: p.FailOnInvalid, expired: !rules.Until.IsZero() && now.After(rules.Until), allowed: -1}
	if rules.Occurrences > 0 {
		view.allowed = max(rules.Occurrences-state.Occurrences, 0)
	}
	p.queue.ended.Store(view.allowed == 0)
	if state.Stopped || now.Before(rules.From) {
		view.allowed = 0
	}
	if slot := latestSlot(rules.Schedule, state.Released, now); !slot.IsZero() {
		order := store.Commit{Slot: &store.Slot{Port: p.key, Release: true, From: state.Released, To: slot}}
		if view.allowed != 0 && !view.expired {
			order.Members = []store.Member{{Batch: p.key, Control: "schedule"}}
		}
		if err := e.store.Commit(ctx, &order); err != nil {
			return nil, err
		}
	}
	if view.members, err = e.store.Members(ctx, p.key, 0); err != nil || len(view.members) == 0 {
		return nil, err
	}
	ports := []string{p.key}
	for _, feeder := range rules.Feeders {
		ports = append(ports, feeder.Key())
	}
	if view.open, err = e.store.OpenRuns(ctx, ports); err != nil {
		return nil, err
	}
	// A run that finished between the two reads has members that the first one missed.
	late, err := e.store.Members(ctx, p.key, view.members[len(view.members)-1].ID)
	for _, member := range late {
		view.open = append(view.open, store.OpenRun{Run: member.Run, Started: member.Started})
	}
	if err != nil {
		return nil, err
	}
	return view.releases(), nil
}

func (e *Engine) release(ctx context.Context, plan *plan, p *port, release store.Release) error {
	j, err := e.newRun(ctx, plan, p)
	if err != nil {
		return err
	}
	release.Batch, release.Run = p.key, j.delivery.Run
	j.commit.Release = &release
	if len(release.Elements) == 0 {
		return j.flush()
	}
	bodies, err := e.store.MemberBodies(ctx, release.Elements)
	if err != nil {
		return err
	}
	// The batch is as old as its oldest element, which matters after a restore and to a batch that it joins in turn.
	j.delivery.Started = slices.MinFunc(release.Elements, func(a, b store.Member) int { return a.Started.Compare(b.Started) }).Started
	body, err := codec.Join(p.MessageType.Codec.Format, bodies)
	if err != nil {
		return err
	}
	j.parcel = j.incoming(j.parcel, Message{Body: body})
	j.notes, j.report.size = []string{fmt.Sprintf("released %d elements (%s)", len(bodies), release.Reason)}, len(body)
	before := j.effects
	if err := j.process(ctx); err != nil {
		j.effects = before
		if _, err := j.park(ctx, p, j.parcel, progress{Unrouted: true}, store.Suspended, "", err); err != nil {
			return err
		}
	}
	return j.finish()
}
