package scheduler

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/waybill/engine"
	"example.com/waybill/engine/enginetest"
)

// The tests run on synctest's clock, which starts at midnight UTC on 1 January 2000.

func nightly() *Settings { return &Settings{Every: day, WindowOpens: "21:00", TimeZone: time.UTC} }

func runFor(t *testing.T, s *Settings, inbox *enginetest.Inbox, duration time.Duration) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), duration)
	defer cancel()
	if err := s.Receive(ctx, inbox); err != nil {
		t.Error(err)
	}
}

func expectTicks(t *testing.T, inbox *enginetest.Inbox, want ...string) {
	t.Helper()
	var got []string
	for _, tick := range inbox.Messages() {
		got = append(got, strings.TrimSuffix(strings.TrimPrefix(string(tick.Body), `{"time":"2000-01-`), `:00Z"}`))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("ticked at %q, want %q", got, want)
	}
}

func TestEachSlotFiresOnceAcrossRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox := &enginetest.Inbox{}
		for range 4 {
			runFor(t, nightly(), inbox, 11*time.Hour+30*time.Minute)
		}
		expectTicks(t, inbox, "01T21:00", "02T21:00")
		if next := inbox.Status().Next; !next.Equal(time.Date(2000, 1, 3, 21, 0, 0, 0, time.UTC)) {
			t.Errorf("the next tick is shown as %s", next)
		}
	})
}

func TestMissedSlotsFireOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox := &enginetest.Inbox{}
		runFor(t, nightly(), inbox, time.Hour)
		time.Sleep(3 * day)
		runFor(t, nightly(), inbox, time.Hour)
		runFor(t, nightly(), inbox, day)
		expectTicks(t, inbox, "04T01:00", "04T21:00")
	})
}

func TestATickWhoseAnswerWasLostIsNotRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		crash := func([]engine.Incoming) error { return errors.New("killed") }
		inbox := &enginetest.Inbox{BeforeAccept: crash}
		for range 2 {
			if err := nightly().Receive(t.Context(), inbox); err == nil {
				t.Fatal("the failure was not reported")
			}
			inbox.BeforeAccept, inbox.AfterAccept = nil, crash
		}
		inbox.AfterAccept = nil
		runFor(t, nightly(), inbox, time.Hour)
		expectTicks(t, inbox, "01T21:00")
	})
}

func TestTwoNodesShareASlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox := &enginetest.Inbox{}
		go runFor(t, nightly(), inbox, 22*time.Hour)
		runFor(t, nightly(), inbox, day)
		expectTicks(t, inbox, "01T21:00")
	})
}

func TestRunAtStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox, first, second := &enginetest.Inbox{}, nightly(), nightly()
		first.RunAtStart, second.RunAtStart = true, true
		runFor(t, first, inbox, time.Hour)
		runFor(t, first, inbox, time.Hour) // called again, as after an error
		time.Sleep(day)
		runFor(t, second, inbox, time.Hour) // one tick for both the start and the missed slot
		expectTicks(t, inbox, "01T00:00", "02T02:00")
	})
}

func TestASingleRunTicksExactlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox := &enginetest.Inbox{RunOnce: true}
		for _, atStart := range []bool{false, true} {
			s := nightly()
			s.RunAtStart = atStart
			runFor(t, s, inbox, day)
			time.Sleep(2 * day)
		}
		expectTicks(t, inbox, "01T00:00", "03T00:00")
	})
}

func TestAClockSetBackRepeatsNoSlotAndIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox := &enginetest.Inbox{}
		_ = inbox.SetCursor(t.Context(), "2000-01-02T21:00:00Z")
		runFor(t, nightly(), inbox, day)
		if inbox.Status().Problem == nil {
			t.Error("nothing was reported")
		}
		runFor(t, nightly(), inbox, 2*day)
		expectTicks(t, inbox, "03T21:00")
	})
}

func TestReceiptsDoNotPileUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inbox := &enginetest.Inbox{}
		runFor(t, &Settings{Every: time.Second, TimeZone: time.UTC}, inbox, 500500*time.Millisecond)
		if len(inbox.Messages()) != 500 || inbox.Receipts() > 2*receiptsKept {
			t.Errorf("%d ticks left %d receipts", len(inbox.Messages()), inbox.Receipts())
		}
	})
}
