package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/waybill/engine"
)

// Files are stored in groups, which share a commit, and worked on several at a time, which hides round trips.
const (
	groupFiles = 256
	groupBytes = 16 << 20
	atOnce     = 8
)

var (
	errChanged = errors.New("the file changed")
	errGone    = errors.New("the file is gone")
)

// pickup is a file on its way into the inbox.
type pickup struct {
	*sighting
	body []byte
	err  error
}

func (p *Poller) collect(ctx context.Context, ready []*sighting) error {
	for len(ready) > 0 && ctx.Err() == nil {
		var group []*pickup
		for size := int64(0); len(ready) > 0 && len(group) < groupFiles; ready = ready[1:] {
			if size += ready[0].info.Size(); len(group) > 0 && (size > groupBytes || p.ReadOnce) {
				break
			}
			group = append(group, &pickup{sighting: ready[0]})
		}
		if err := p.take(ctx, group); err != nil {
			return err
		}
	}
	return nil
}

func (p *Poller) take(ctx context.Context, group []*pickup) error {
	reading := ctx
	if p.ReadOnce {
		reading = context.WithoutCancel(ctx) // a file that is half read cannot be read again
	}
	readErr := p.each(reading, group, p.read)
	var stored, fresh []*pickup
	for _, file := range group {
		switch {
		case file.stored:
			stored = append(stored, file)
		case file.err == nil:
			stored, fresh = append(stored, file), append(fresh, file)
		case errors.Is(file.err, errChanged): // the next listing starts its wait again
		default:
			p.fail(file.sighting, fmt.Errorf("cannot collect %s: %w", p.address(file.sighting), file.err))
		}
	}
	if err := errors.Join(readErr, p.store(ctx, fresh)); err != nil || p.Selection.Keep {
		return err
	}
	return p.clear(ctx, stored)
}

// each does work for every file and leaves its error there. One file can take a shared connection down,
// so those that were cut off get a second try, each on its own.
func (p *Poller) each(ctx context.Context, group []*pickup, work func(FS, *pickup) error) error {
	for _, file := range group {
		file.err = ErrCut
	}
	err := use(ctx, p.place, func(files FS) error {
		var workers errgroup.Group
		workers.SetLimit(atOnce)
		for _, file := range group {
			workers.Go(func() error { file.err = work(files, file); return nil })
		}
		return workers.Wait()
	})
	for _, file := range group {
		if err == nil && isCut(file.err) {
			err = use(ctx, p.place, func(files FS) error { file.err = work(files, file); return nil })
		}
	}
	return err
}

func (p *Poller) read(files FS, file *pickup) error {
	limit, listed := int64(p.Selection.MaxSize), file.info.Size()
	switch {
	case file.stored:
		return nil
	case !file.info.Mode().IsRegular():
		return errors.New("it is a link or a device, not a plain file")
	case listed > limit || listed < 0:
		return fmt.Errorf("it has %d bytes, and max_size is %d", listed, limit)
	}
	reader, err := files.Open(p.path(file.sighting))
	if isMissing(err) && p.recheck(files, file) != nil {
		return errChanged
	} else if err != nil {
		return err
	}
	file.body, err = readAll(io.LimitReader(reader, limit+1), listed)
	_ = reader.Close() // the content is whole, and must be stored even if the server fails now
	if err != nil {
		return err
	}
	if int64(len(file.body)) > limit {
		return fmt.Errorf("it has more than the %d bytes of max_size", limit)
	}
	if int64(len(file.body)) != listed && !p.ReadOnce {
		// Some servers list wrong sizes, and some delete a file once it is read. Neither is a reason to drop it.
		if err := p.recheck(files, file); !errors.Is(err, errGone) {
			return err
		}
	}
	return nil
}

// recheck returns errChanged or errGone if the file is no longer as it was listed. Stat is only the quick way to
// hear that it is: servers deny files to stat, or date them differently, and then a new listing decides.
func (p *Poller) recheck(files FS, file *pickup) error {
	if now, err := files.Stat(p.path(file.sighting)); isCut(err) || err == nil && sameVersion(now, file.info) {
		return err
	}
	switch now, err := findListed(files, p.path(file.sighting)); {
	case isMissing(err):
		return errGone
	case err != nil:
		return err
	case !sameVersion(now, file.info):
		return errChanged
	}
	return nil
}

// readAll asks for the expected bytes in one read, which lets SFTP fetch them concurrently.
func readAll(reader io.Reader, expected int64) ([]byte, error) {
	body := make([]byte, expected)
	n, err := io.ReadFull(reader, body)
	if err != nil && (isCut(err) || !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF)) {
		return nil, err
	}
	rest, err := io.ReadAll(reader)
	return append(body[:n], rest...), err
}

func (p *Poller) store(ctx context.Context, group []*pickup) error {
	if len(group) == 0 {
		return nil
	}
	messages := make([]engine.Incoming, len(group))
	for i, file := range group {
		messages[i] = engine.Incoming{
			Message: engine.Message{Body: file.body, Properties: map[string]string{fileNameProperty: printable(file.name)}},
			Source:  p.address(file.sighting),
			Receipt: receiptFor(file.name, file.body),
		}
	}
	// What has been read is stored even during a stop: the server may have no other copy.
	err := p.accept(context.WithoutCancel(ctx), messages)
	for err != nil && p.ReadOnce && ctx.Err() == nil {
		p.inbox.Report(engine.ReceiverStatus{Problem: fmt.Errorf("%s is held only in memory: %w", messages[0].Source, err)})
		select {
		case <-ctx.Done():
		case <-time.After(min(p.Interval, time.Second)):
		}
		err = p.accept(context.WithoutCancel(ctx), messages)
	}
	if err != nil {
		return err
	}
	for _, file := range group {
		file.stored, file.problem, file.body = true, nil, nil
	}
	return nil
}

func (p *Poller) accept(ctx context.Context, messages []engine.Incoming) error {
	if !p.Selection.Keep {
		if err := p.receipts.hold(ctx, messages); err != nil {
			return err
		}
	}
	accepted, err := p.inbox.Accept(ctx, messages...)
	if err != nil {
		return fmt.Errorf("cannot store %s: %w", messages[0].Source, err)
	}
	for i, result := range accepted {
		if result.Duplicate && !p.Selection.Keep {
			p.inbox.Log().Info("passing over a file that is already stored", "file", messages[i].Source, "run", result.Run)
		}
	}
	return nil
}
