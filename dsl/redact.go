package dsl

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A redactor remembers the secrets that have been revealed. A nil one remembers nothing.
type redactor struct {
	mu        sync.Mutex
	spellings map[string]bool
	replacer  atomic.Pointer[strings.Replacer]
}

func (r *redactor) add(secret string) {
	if r == nil || secret == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.spellings[secret] {
		return
	}
	if r.spellings == nil {
		r.spellings = map[string]bool{}
	}
	quoted := strconv.Quote(secret)
	for _, spelling := range []string{secret, quoted[1 : len(quoted)-1], url.QueryEscape(secret), url.PathEscape(secret)} {
		r.spellings[spelling] = true
	}
	// Longest first, so that a secret which begins with another is hidden whole.
	var pairs []string
	for _, spelling := range slices.SortedFunc(maps.Keys(r.spellings), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, spelling, mask)
	}
	r.replacer.Store(strings.NewReplacer(pairs...))
}

func (r *redactor) redact(text string) string {
	if r == nil || r.replacer.Load() == nil {
		return text
	}
	return r.replacer.Load().Replace(text)
}
