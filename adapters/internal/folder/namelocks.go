package folder

import (
	"strings"
	"sync"
)

// nameLocks gives each file name to one goroutine at a time. It ignores case, as many servers do.
type nameLocks struct {
	held sync.Map // name -> chan struct{}, closed on release
}

func (n *nameLocks) lock(name string) (unlock func()) {
	name = strings.ToLower(name)
	released := make(chan struct{})
	for {
		holder, taken := n.held.LoadOrStore(name, released)
		if !taken {
			return func() {
				n.held.Delete(name)
				close(released)
			}
		}
		<-holder.(chan struct{})
	}
}
