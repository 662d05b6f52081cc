package scheduler

import (
	"strings"
	"testing"
	"time"
)

func TestSlots(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	// In 2027 New York skips 02:00 to 03:00 on 14 March, and repeats 01:00 to 02:00 on 7 November.
	for name, test := range map[string]struct {
		settings    *Settings
		after, want string
	}{
		"daily in the gap":             {&Settings{Every: day, WindowOpens: "02:30"}, "03-13 00:00", "13 02:30 EST, 14 03:00 EDT, 15 02:30 EDT"},
		"daily in the overlap":         {&Settings{Every: day, WindowOpens: "1:30"}, "11-06 12:00", "07 01:30 EDT, 08 01:30 EST"},
		"cron on weekdays":             {&Settings{Cron: "0 21 * * 1-5"}, "03-12 00:00", "12 21:00 EST, 15 21:00 EDT"},
		"hours keep to the wall clock": {&Settings{Every: 12 * time.Hour}, "11-06 13:00", "07 00:00 EDT, 07 12:00 EST, 08 00:00 EST"},
		"minutes run through the overlap": {
			&Settings{Every: 30 * time.Minute}, "11-07 00:45", "07 01:00 EDT, 07 01:30 EDT, 07 01:00 EST, 07 01:30 EST, 07 02:00 EST",
		},
		"each day starts afresh": {&Settings{Every: 50 * time.Minute}, "01-01 23:00", "01 23:20 EST, 02 00:00 EST, 02 00:50 EST"},
		"a window closes": {
			&Settings{Every: time.Hour, WindowOpens: "08:00", WindowCloses: "10:00"}, "01-01 00:00", "01 08:00 EST, 01 09:00 EST, 02 08:00 EST",
		},
		"a window spans midnight": {
			&Settings{Every: 2 * time.Hour, WindowOpens: "22:00", WindowCloses: "01:00"}, "01-01 23:00", "02 00:00 EST, 02 22:00 EST",
		},
		"every three days": {&Settings{Every: 3 * day, WindowOpens: "21:00"}, "03-10 00:00", "12 21:00 EST, 15 21:00 EDT, 18 21:00 EDT"},
	} {
		test.settings.TimeZone = zone
		slots, mistake := test.settings.timetable()
		at, err := time.ParseInLocation("2006-01-02 15:04", "2027-"+test.after, zone)
		if mistake != nil || err != nil {
			t.Fatal(name, mistake, err)
		}
		var got []string
		for range strings.SplitSeq(test.want, ", ") {
			at = slots.Next(at)
			got = append(got, at.In(zone).Format("02 15:04 MST"))
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %s, want %s", name, strings.Join(got, ", "), test.want)
		}
	}
}

func TestMistakesNameTheirSetting(t *testing.T) {
	for settings, want := range map[*Settings]string{
		{}:                                       "",
		{Every: day, Cron: "0 21 * * *"}:         "",
		{Cron: "0 25 * * *"}:                     "cron",
		{Cron: "0 0 30 2 *"}:                     "cron",
		{Cron: "0 * * * *", WindowOpens: "8:00"}: "cron",
		{Every: -time.Second}:                    "every",
		{Every: 36 * time.Hour}:                  "every",
		{Every: day, WindowOpens: "9pm"}:         "window_opens",
		{Every: day, WindowCloses: "24:30"}:      "window_closes",
	} {
		settings.TimeZone = time.UTC
		if _, mistake := settings.timetable(); mistake == nil || mistake.setting != want {
			t.Errorf("%+v: got %v, want a mistake in %q", settings, mistake, want)
		}
	}
}
