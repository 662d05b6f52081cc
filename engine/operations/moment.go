package operations

import (
	"strconv"
	"strings"
	"time"
)

// ParseMoment reads a local date or time, an RFC 3339 time or an age, for the field of that name. It moves a bare
// date on by some days, so that "until" can take in the whole of it.
func ParseMoment(name, text string, days int) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if date, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return date.AddDate(0, 0, days), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local); err == nil {
			return moment, nil
		}
	}
	if ago, err := time.ParseDuration(text); err == nil {
		return time.Now().Add(-ago), nil
	}
	if ago, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil && strings.HasSuffix(text, "d") {
		return time.Now().AddDate(0, 0, -ago), nil
	}
	return time.Time{}, invalid("%s takes a date such as 2030-01-31, a time such as \"2030-01-31 21:00\", or an age such as 12h or 7d, not %q", name, text)
}
