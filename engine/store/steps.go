package store

import (
	"context"
	"time"
)

// StepOutcome is how a recorded attempt ended: one of the outcomes below, or the State in which it left its delivery.
type StepOutcome string

// The outcomes that are not a State.
const (
	StepDone       StepOutcome = "done"
	StepTerminated StepOutcome = "terminated"
	// StepCorrected keeps the message that an operator replaced.
	StepCorrected StepOutcome = "corrected"
	StepAlert     StepOutcome = "alert"
)

// Step is one recorded attempt at a port.
type Step struct {
	ID, Run, Delivery int64
	Port              string
	Outcome           StepOutcome
	// Started is when the run began, and At when the step ended.
	Started, At time.Time
	Took        time.Duration
	Attempt     int
	// Number is the control number that it spent, or zero.
	Number                int64
	Type, Address, Detail string
	// Context, Progress and Body are the delivery as it came, which is what a re-send needs.
	Context, Progress []byte
	Body              Body
	// Bodies are the message after each stage, and Values what it can be searched by. Reading a step fills neither.
	Bodies []StepBody
	Values map[string]string
}

// StepBody is the message after one stage of a step.
type StepBody struct {
	Label, Format string
	Body          Body
}

// longestValue keeps a promoted value within what PostgreSQL can index.
const longestValue = 500

func indexedValue(value string) string { return value[:min(len(value), longestValue)] }

const stepColumns = `id, run, started, delivery, port, outcome, at, took, attempt, number, type, address, detail, context, progress, body`

func scanStep(r row, s *Step) error {
	return r.Scan(&s.ID, &s.Run, moment{&s.Started}, &s.Delivery, &s.Port, &s.Outcome, moment{&s.At}, (*int64)(&s.Took), &s.Attempt,
		&s.Number, &s.Type, &s.Address, &s.Detail, &s.Context, &s.Progress, &s.Body)
}

// writeSteps writes the whole group's steps together, which costs much less than a statement for each.
func (t *tx) writeSteps() {
	t.insertAll(`steps (`+stepColumns+`)`, "", nil, len(t.steps), func(args []any, i int) []any { return append(args, t.steps[i]...) })
}

func (t *tx) insertStep(s *Step) {
	id := t.id()
	t.steps = append(t.steps, []any{id, s.Run, micros(t.started(s.Started)), s.Delivery,
		s.Port, string(s.Outcome), micros(t.now), int64(s.Took), s.Attempt, s.Number, s.Type, s.Address, s.Detail, s.Context, s.Progress, t.own(id, s.Body)})
	for position, stage := range s.Bodies {
		t.exec(`INSERT INTO step_bodies (step, position, label, format, body) VALUES (?, ?, ?, ?, ?)`, id, position, stage.Label, stage.Format, t.own(id, stage.Body))
	}
	for name, value := range s.Values {
		t.exec(`INSERT INTO step_values (step, name, value, run) VALUES (?, ?, ?, ?)`, id, name, indexedValue(value), s.Run)
	}
}

// Steps returns the recorded steps of a run that come after a step, oldest first.
func (s *Store) Steps(ctx context.Context, run, after int64, limit int) ([]Step, error) {
	return list(s.reader(ctx), scanStep, `SELECT `+stepColumns+` FROM steps WHERE run = ? AND id > ? ORDER BY id LIMIT ?`, run, after, limit)
}

// StepBodies returns what a step recorded after each stage.
func (s *Store) StepBodies(ctx context.Context, step int64) ([]StepBody, error) {
	return list(s.reader(ctx), func(r row, b *StepBody) error { return r.Scan(&b.Label, &b.Format, &b.Body) },
		`SELECT label, format, body FROM step_bodies WHERE step = ? ORDER BY position`, step)
}

// stepsAround returns the ids of the last step before a time and of the first that is not, or zero for none.
// Ids follow time, so halving finds them, and the writer is spared an index.
func stepsAround(query querier, at time.Time) (before, after int64, err error) {
	high, _, err := one(query, column[int64], `SELECT id FROM steps ORDER BY id DESC LIMIT 1`)
	for low := int64(1); low <= high && err == nil; {
		middle := (low + high) / 2
		var step [2]int64
		var found bool
		step, found, err = one(query, func(r row, s *[2]int64) error { return r.Scan(&s[0], &s[1]) },
			`SELECT id, at FROM steps WHERE id >= ? ORDER BY id LIMIT 1`, middle)
		if found && step[1] < micros(at) {
			before, low = step[0], step[0]+1
		} else {
			after, high = step[0], middle-1
		}
	}
	return before, after, err
}
