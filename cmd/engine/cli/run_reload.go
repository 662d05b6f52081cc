package cli

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// saveQuiet lets an editor, or a checkout, finish writing before the files are read.
const saveQuiet = 200 * time.Millisecond

// reloadStatus holds the error of the last edit, until a good one follows.
type reloadStatus struct{ refused atomic.Pointer[string] }

func (s *reloadStatus) problem() string {
	if text := s.refused.Load(); text != nil {
		return *text
	}
	return ""
}

func (r *runner) watch(ctx context.Context) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		r.log.Warn("saved changes will not be taken up until the next start", "error", err)
		return
	}
	defer func() { _ = watcher.Close() }()
	root := r.engine.Project().Root
	flows, _ := filepath.Abs(r.flowsDir)
	folders := []string{flows, filepath.Join(root, "maps"), filepath.Join(root, "structures")}
	// The first look covers an edit made while the engine started.
	quiet, first := time.NewTimer(0), true
	defer quiet.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-watcher.Events:
			for _, folder := range folders {
				if event.Op != fsnotify.Chmod && strings.HasPrefix(event.Name+string(filepath.Separator), folder+string(filepath.Separator)) {
					quiet.Reset(saveQuiet)
				}
			}
		case err := <-watcher.Errors:
			r.log.Debug("a change may have been missed, so the files are read again", "error", err)
			quiet.Reset(saveQuiet)
		case <-quiet.C:
			if err := errors.Join(watcher.Add(root), watchFolders(watcher, folders)); err != nil {
				r.log.Warn("some saved changes will not be noticed", "error", err)
			}
			r.reload(first)
			first = false
		}
	}
}

func watchFolders(watcher *fsnotify.Watcher, folders []string) (err error) {
	for _, folder := range folders {
		// The separator makes the walk follow a folder that is a link.
		err = errors.Join(err, filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && (entry.IsDir() || entry.Type() == fs.ModeSymlink) {
				err = watcher.Add(path)
			}
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		}))
	}
	return err
}

func (r *runner) reload(onlyIfChanged bool) {
	project, diagnostics := r.loadWithSandbox()
	err := diagnostics.Err()
	if err == nil && onlyIfChanged && project.Digest == r.engine.Project().Digest {
		return
	}
	if err == nil {
		err = r.engine.Reload(project)
	}
	if err != nil {
		text := r.engine.Project().Redact(err.Error())
		r.reloads.refused.Store(&text)
		r.log.Error("the saved change was refused; the flows run as they were", "error", text)
		return
	}
	r.reloads.refused.Store(nil)
	r.log.Info("reloaded", "configuration", project.Digest)
}
