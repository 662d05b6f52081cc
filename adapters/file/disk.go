package file

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"example.com/waybill/adapters/internal/folder"
)

// disk is this machine as a folder.Place.
type disk struct{}

func (disk) Connect(ctx context.Context) (folder.FS, error) { return diskFS{}, ctx.Err() }
func (disk) Address(name string) string                     { return filepath.FromSlash(name) }
func (disk) Close() error                                   { return nil }

type diskFS struct{}

var machine = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return "the disk of " + name
})

func (diskFS) Identity() string                        { return machine() }
func (diskFS) Open(name string) (io.ReadCloser, error) { return os.Open(name) }
func (diskFS) Stat(name string) (fs.FileInfo, error)   { return os.Lstat(name) }
func (diskFS) Remove(name string) error                { return os.Remove(name) }
func (diskFS) Mkdir(dir string) error                  { return os.Mkdir(dir, 0o777) }
func (diskFS) Sync(dir string) error                   { return syncDirectory(dir) }
func (diskFS) Close()                                  {}

func (diskFS) Create(name string, replace bool) (io.WriteCloser, error) {
	file, err := os.OpenFile(name, folder.CreateFlags(replace), 0o666)
	if err != nil {
		return nil, err
	}
	return syncedFile{file}, nil
}

type syncedFile struct{ *os.File }

func (f syncedFile) Close() error { return errors.Join(f.Sync(), f.File.Close()) }

func (diskFS) List(dir string, wanted func(string) bool) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var listing []fs.FileInfo
	for _, entry := range entries {
		if !wanted(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			listing = append(listing, info)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return listing, nil
}

func (diskFS) Rename(from, to string, replace bool) error {
	if err := rename(from, to, replace); err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}
