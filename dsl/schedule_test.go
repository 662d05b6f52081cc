package dsl_test

import (
	"slices"
	"testing"
	"time"

	"example.com/waybill/dsl"
)

func TestEachSlotFiresOnceAcrossClockChanges(t *testing.T) {
	for _, c := range []struct {
		cron, zone, after string
		want              []string
	}{
		{"30 2 * * *", "America/New_York", "2026-03-07T12:00:00Z", []string{"03-08 03:00 -04", "03-09 02:30 -04"}},
		{"30 2 * * *", "Europe/Amsterdam", "2026-03-28T12:00:00Z", []string{"03-29 03:00 +02", "03-30 02:30 +02"}},
		{"30 1 * * *", "America/New_York", "2026-10-31T12:00:00Z", []string{"11-01 01:30 -04", "11-02 01:30 -05"}},
		{"30 1 * * *", "America/New_York", "2026-11-01T06:10:00Z", []string{"11-02 01:30 -05"}},
		{"*/30 * * * *", "America/New_York", "2026-03-08T06:15:00Z", []string{"03-08 01:30 -05", "03-08 03:00 -04", "03-08 03:30 -04"}},
		{"0 21 * * mon-fri", "Pacific/Auckland", "2026-06-05T09:00:00Z", []string{"06-08 21:00 +12"}},
	} {
		zone, _ := time.LoadLocation(c.zone)
		schedule, err := dsl.ParseSchedule(c.cron, zone)
		if err != nil {
			t.Fatal(err)
		}
		at, _ := time.Parse(time.RFC3339, c.after)
		var got []string
		for range c.want {
			at = schedule.Next(at)
			got = append(got, at.Format("01-02 15:04 -07"))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s in %s fires at %v, want %v", c.cron, c.zone, got, c.want)
		}
	}
}

func TestBadSchedulesAreRefused(t *testing.T) {
	for _, cron := range []string{"", "TZ=UTC", "@every 24h", "0 0 30 2 *", "0 0 21 * * *", "61 * * * *"} {
		if _, err := dsl.ParseSchedule(cron, time.UTC); err == nil {
			t.Errorf("%q was accepted", cron)
		}
	}
}
