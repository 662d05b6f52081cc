package mapping

import "testing"

func documentedPairs(t *testing.T) []pair { return nil }
