package folder

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"
)

// clear deletes or moves files that are safely stored.
func (p *Poller) clear(ctx context.Context, group []*pickup) error {
	if len(group) == 0 {
		return nil
	}
	if err := p.each(ctx, group, p.clearOne); err != nil {
		return err
	}
	var gone []string
	for _, file := range group {
		switch {
		case file.err == nil:
			gone = append(gone, file.name)
			delete(p.known, file.name)
		case errors.Is(file.err, errChanged):
			file.stored = false // what is there now is a new file
		default:
			p.fail(file.sighting, fmt.Errorf("%s is stored, but cannot be cleared away: %w", p.address(file.sighting), file.err))
		}
	}
	// A removal that a power cut could undo must not outlive its receipt.
	err := use(ctx, p.place, func(files FS) error {
		if p.MoveTo != "" && len(gone) > 0 {
			if err := files.Sync(p.MoveTo); err != nil && !isMissing(err) {
				return err
			}
		}
		return files.Sync(p.Directory)
	})
	if err != nil {
		return err
	}
	return p.receipts.forget(ctx, gone)
}

func (p *Poller) clearOne(files FS, file *pickup) error {
	switch err := p.recheck(files, file); {
	case errors.Is(err, errGone):
		return nil
	case err != nil:
		return err
	case p.MoveTo == "":
		return files.Remove(p.path(file.sighting))
	}
	return p.move(files, p.path(file.sighting), file.name)
}

// move never replaces an earlier file of the same name: the newcomer gets the time in its name.
func (p *Poller) move(files FS, from, name string) error {
	to := join(p.MoveTo, name)
	if _, err := look(files, to); isCut(err) {
		return err
	} else if !isMissing(err) {
		extension := path.Ext(name)
		to = join(p.MoveTo, strings.TrimSuffix(name, extension)+time.Now().UTC().Format(".20060102T150405.000000000")+extension)
	}
	err := files.Rename(from, to, false)
	if !isMissing(err) {
		return err
	}
	if err := makeDirs(files, "", tidy(p.MoveTo)); err != nil {
		return fmt.Errorf("creating the directory %s: %w", p.MoveTo, err)
	}
	return files.Rename(from, to, false)
}
