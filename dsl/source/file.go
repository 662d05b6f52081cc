package source

import (
	"fmt"
	"os"
)

// ReadFile reads a file, unless it has more than limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s is too large: it has %d bytes, and the limit is %d MiB", path, info.Size(), limit>>20)
	}
	return os.ReadFile(path)
}
