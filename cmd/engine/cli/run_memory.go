package cli

import (
	"os"
	"runtime/debug"
)

// ballast counts as heap, but is never touched and so takes no memory.
var ballast []byte

// tuneCollector suits both ends of an engine's work. By default, Go collects many times a second under a stream of
// small messages, and lets a large one take twice its memory. GOGC and GOMEMLIMIT override this.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" && ballast == nil {
		ballast = make([]byte, 64<<20)
		debug.SetGCPercent(40)
	}
}
