package scheduler

import (
	"fmt"
	"time"

	"example.com/waybill/dsl"
)

const (
	day              = 24 * time.Hour
	shortestInterval = 10 * time.Millisecond
)

// timetable gives the first slot after a time.
type timetable interface {
	Next(after time.Time) time.Time
}

// mistake is a fault in one setting, or in the block if setting is empty.
type mistake struct{ setting, text string }

func (s *Settings) timetable() (timetable, *mistake) {
	switch {
	case (s.Cron == "") == (s.Every == 0):
		return nil, &mistake{"", `Set one of every, as in every = "1d", and cron, as in cron = "0 21 * * 1-5".`}
	case s.Cron == "":
		return s.intervals()
	case s.WindowOpens != "" || s.WindowCloses != "":
		return nil, &mistake{"cron", "A window goes with every. With cron, put the hours in the expression."}
	}
	schedule, err := dsl.ParseSchedule(s.Cron, s.TimeZone)
	if err != nil {
		return nil, &mistake{"cron", fmt.Sprintf("The schedule cannot be used: %s.", err)}
	}
	return schedule, nil
}

func (s *Settings) intervals() (timetable, *mistake) {
	opens, bad := timeOfDay("window_opens", s.WindowOpens, 0)
	if bad != nil {
		return nil, bad
	}
	closes, bad := timeOfDay("window_closes", s.WindowCloses, opens)
	if bad != nil {
		return nil, bad
	}
	if closes <= opens {
		closes += day
	}
	switch {
	case s.Every < shortestInterval:
		return nil, &mistake{"every", fmt.Sprintf("The shortest interval is %s.", shortestInterval)}
	case s.Every <= time.Hour:
		return window{s.daily(opens), s.daily(closes), s.Every}, nil
	case s.Every%time.Minute != 0 || s.Every > day && s.Every%day != 0:
		return nil, &mistake{"every", "An interval over an hour must be whole minutes, and one over a day whole days."}
	case s.Every > day:
		return everyFewDays{s.daily(opens), int64(s.Every / day), s.TimeZone}, nil
	}
	var times timesOfDay
	for at := opens; at < closes; at += s.Every {
		times = append(times, s.daily(at))
	}
	return times, nil
}

func timeOfDay(setting, text string, unset time.Duration) (time.Duration, *mistake) {
	if text == "" {
		return unset, nil
	}
	at, err := time.Parse("15:04", text)
	if err != nil {
		return 0, &mistake{setting, fmt.Sprintf(`%q is not a time of day from "00:00" to "23:59".`, text)}
	}
	return time.Duration(at.Hour())*time.Hour + time.Duration(at.Minute())*time.Minute, nil
}

// daily leaves daylight saving to dsl.Schedule.
func (s *Settings) daily(at time.Duration) *dsl.Schedule {
	at %= day
	schedule, err := dsl.ParseSchedule(fmt.Sprintf("%d %d * * *", at%time.Hour/time.Minute, at/time.Hour), s.TimeZone)
	if err != nil {
		panic(err) // every time of day is a valid schedule
	}
	return schedule
}

// window ticks by elapsed time, so that a frequent clock does not rest through the hour that autumn repeats.
type window struct {
	opens, closes *dsl.Schedule
	every         time.Duration
}

func (w window) Next(after time.Time) time.Time {
	for opened := w.opens.Next(after.Add(-2 * day)); ; opened = w.opens.Next(opened) {
		if opened.After(after) {
			return opened
		}
		slot := opened.Add(after.Sub(opened).Truncate(w.every) + w.every)
		if slot.Before(w.closes.Next(opened)) && slot.Before(w.opens.Next(opened)) {
			return slot
		}
	}
}

// timesOfDay ticks by the wall clock, so that its hours are the same in summer and winter.
type timesOfDay []*dsl.Schedule

func (times timesOfDay) Next(after time.Time) time.Time {
	first := times[0].Next(after)
	for _, schedule := range times[1:] {
		if next := schedule.Next(after); next.Before(first) {
			first = next
		}
	}
	return first
}

// everyFewDays counts local dates from 1 January 1970, so that restarts and nodes agree on the days.
type everyFewDays struct {
	daily *dsl.Schedule
	days  int64
	zone  *time.Location
}

func (e everyFewDays) Next(after time.Time) time.Time {
	for slot := e.daily.Next(after); ; slot = e.daily.Next(slot) {
		_, offset := slot.In(e.zone).Zone()
		if (slot.Unix()+int64(offset))/int64(day/time.Second)%e.days == 0 {
			return slot
		}
	}
}
