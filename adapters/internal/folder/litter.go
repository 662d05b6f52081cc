package folder

import "sync"

const maxLitter = 1000

// litter remembers temporary files that are safe to remove, until there is a connection to remove them by.
type litter struct {
	mu    sync.Mutex
	names []string
}

func (l *litter) add(names ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.names) < maxLitter {
		l.names = append(l.names, names...)
	}
}

func (l *litter) discard(files FS, names ...string) {
	for _, name := range names {
		if isCut(files.Remove(name)) {
			l.add(name)
		}
	}
}

func (l *litter) sweep(files FS) {
	l.mu.Lock()
	names := l.names
	l.names = nil
	l.mu.Unlock()
	// One more cut drops them for good, or a server that hangs up on every removal would block all deliveries.
	for _, name := range names {
		_ = files.Remove(name)
	}
}
