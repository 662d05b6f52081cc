package edi

import (
	"runtime"
	"sync"
)

const leastPerPart = 100

// inParts does work on consecutive parts of [0, count), one for each core. A panic in a part is passed on to the
// caller, where the engine can catch it.
func inParts(count int, work func(from, to int)) {
	parts := max(1, min(runtime.GOMAXPROCS(0), count/leastPerPart))
	panics := make([]any, parts)
	var running sync.WaitGroup
	for part := range parts {
		running.Go(func() {
			defer func() { panics[part] = recover() }()
			work(part*count/parts, (part+1)*count/parts)
		})
	}
	running.Wait()
	for _, cause := range panics {
		if cause != nil {
			panic(cause)
		}
	}
}
