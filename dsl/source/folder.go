package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// IsHCL reports whether an entry of a folder is an *.hcl file, and not one of the hidden ones that editors leave.
func IsHCL(entry fs.DirEntry) bool {
	name := entry.Name()
	return !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".hcl") && !strings.HasPrefix(name, ".")
}

// HCLFiles lists the paths of the *.hcl files directly in a folder. A folder that is missing has none.
func HCLFiles(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if IsHCL(entry) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return paths, err
}
