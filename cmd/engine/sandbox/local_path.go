package sandbox

import (
	"fmt"
	"path/filepath"
	"strings"
)

// LocalPath turns the address of a file on the sandbox's SFTP server into its path here. Other addresses stay.
func (s *Sandbox) LocalPath(address string) string {
	path, ours := strings.CutPrefix(address, fmt.Sprintf("sftp://127.0.0.1:%d/", s.sftp.Port()))
	if !ours {
		return address
	}
	return filepath.Join(s.dir, "sftp", strings.TrimPrefix(path, "~/"))
}
