package source

import (
	"fmt"
	"slices"
	"strings"
)

// Suggest returns a space and a sentence that offers the nearest known name or, failing that, a few of them.
// It is empty if none is known.
func Suggest(name string, known []string) string {
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Sprintf(" Did you mean %q?", nearest)
	}
	const most = 24
	switch {
	case len(known) == 0:
		return ""
	case len(known) > most:
		known = append(known[:most], "...")
	}
	return " Choose from: " + strings.Join(known, ", ") + "."
}

// Sentence turns an error into the detail of a diagnostic.
func Sentence(err error) string {
	text := err.Error()
	if first, _, _ := strings.Cut(text, " "); strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" && first != "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return text
}
