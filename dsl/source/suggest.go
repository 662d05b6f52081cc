package source

import "fmt"

// DidYouMean returns a sentence to add to an error about an unknown name, with a space before it,
// or "" when no known name is near.
func DidYouMean(name string, known []string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Sprintf(" Did you mean %q?", nearest)
	}
	return ""
}
