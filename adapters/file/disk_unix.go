//go:build linux || darwin

package file

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func rename(from, to string, replace bool) error {
	if !replace {
		if err := renameExclusive(from, to); !unsupported(err) {
			return err
		}
		// NFS and some other shares cannot refuse a taken name themselves.
		if _, err := os.Lstat(to); err == nil {
			return fs.ErrExist
		}
	}
	return unix.Rename(from, to)
}

func syncDirectory(name string) error {
	dir, err := os.Open(name)
	if errors.Is(err, fs.ErrPermission) {
		return nil // a drop folder that cannot be read cannot be synced
	} else if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !unsupported(err) {
		return err
	}
	return nil
}

func unsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL)
}
