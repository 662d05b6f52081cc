package enginetest

import (
	"context"
	"sync"

	"example.com/waybill/engine"
)

// Journal is an engine.Journal that keeps one attempt's entry in memory. The zero value is ready for use.
type Journal struct {
	// Before may refuse an entry, which is then not recorded.
	Before func(entry string) error
	// After runs once an entry is recorded. Its error stops the attempt there, as a crash would.
	After func(entry string) error

	mu       sync.Mutex
	entry    string
	response *engine.Message
}

// Record replaces the entry.
func (j *Journal) Record(ctx context.Context, entry string) error { return j.write(ctx, entry, nil) }

// Keep replaces the entry and stores the response.
func (j *Journal) Keep(ctx context.Context, entry string, response engine.Message) error {
	return j.write(ctx, entry, &response)
}

func (j *Journal) write(ctx context.Context, entry string, response *engine.Message) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if j.Before != nil {
		if err := j.Before(entry); err != nil {
			return err
		}
	}
	j.mu.Lock()
	j.entry = entry
	if response != nil {
		j.response = response
	}
	j.mu.Unlock()
	if j.After != nil {
		return j.After(entry)
	}
	return nil
}

// Entry returns the last entry, or "" if none was recorded.
func (j *Journal) Entry() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.entry
}

// Response returns what Keep stored, or nil.
func (j *Journal) Response() *engine.Message {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.response
}
