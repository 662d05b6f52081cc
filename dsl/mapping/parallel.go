package mapping

import (
	"runtime"
	"slices"
	"sync"

	"example.com/waybill/dsl/xpath"
)

// A long loop is cut into consecutive parts, one for each core. Expressions have no effects, so the parts' outputs,
// joined in order, are exactly what one goroutine would write. A part that fails is run again in its turn, and so
// the error is always that of the first bad item.
const (
	leastItemsPerPart = 128
	leastSharedInput  = 128 << 10
	// The first items are written before the cut: they build the indexes that the parts share, and show how much room is needed.
	leadingItems = 16
)

func (r *run) worthSharing(items int, at place) bool {
	return items >= 2*leastItemsPerPart && !r.alone && r.Tree.Size() >= leastSharedInput && r.canFork(at)
}

// canFork is false where the writer must see every member: in a merged JSON object, and around the root.
func (r *run) canFork(at place) bool {
	switch r.writer {
	case &r.json:
		return at != inObject && len(r.json.open) > 0
	case &r.xml:
		return len(r.xml.open) > 0
	}
	return r.writer == &r.plain
}

func (r *run) share(all series, body emitter, at place) {
	r.alone = true
	count, before := len(all.items), len(r.out)
	r.eachOf(&all, 0, leadingItems, body, at)
	room := min((len(r.out)-before)/leadingItems*count*5/4, 2*r.Tree.Size())
	r.out = slices.Grow(r.out, room)
	forks := make([]*run, min(runtime.GOMAXPROCS(0), count/leastItemsPerPart))
	bound := func(part int) int { return max(part*count/len(forks), leadingItems) }
	failures := make([]error, len(forks))
	var running sync.WaitGroup
	defer running.Wait()
	for part := 1; part < len(forks); part++ {
		fork := r.fork()
		forks[part] = fork
		running.Go(func() {
			defer xpath.Catch(&failures[part])
			fork.out = make([]byte, 0, room/len(forks))
			fork.eachOf(&all, bound(part), bound(part+1), body, at)
		})
	}
	r.eachOf(&all, leadingItems, bound(1), body, at)
	running.Wait()
	for part := 1; part < len(forks); part++ {
		if failures[part] != nil {
			r.eachOf(&all, bound(part), bound(part+1), body, at)
			continue
		}
		r.out, r.matched = append(r.out, forks[part].out...), r.matched || forks[part].matched
		r.checkSize()
	}
	r.alone = false
}

// fork returns a run that goes on from where r is, with an output of its own.
func (r *run) fork() *run {
	fork := &run{Context: r.Fork(), params: r.params, depth: r.depth, alone: true}
	fork.attach(r.program)
	fork.json.open = []jsonFrame{{firstMember: -1}}
	fork.xml.keys, fork.xml.bindings = slices.Clone(r.xml.keys), slices.Clone(r.xml.bindings)
	fork.xml.open = []xmlElement{{tagEnd: -1}}
	return fork
}
