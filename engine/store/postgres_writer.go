package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// The write lock is one for each schema, so that stores in one database do not wait for each other.
const (
	lockClass = "1466003810"
	takeLock  = `SELECT pg_advisory_xact_lock(` + lockClass + `, current_schema()::regnamespace::oid::int)`
	// A frozen node keeps its connection, and so the lock. Ending its session rolls its transaction back.
	evictFrozenWriter = `SELECT pg_terminate_backend(a.pid) FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
		WHERE l.locktype = 'advisory' AND l.granted AND l.classid = ` + lockClass + ` AND l.objid = current_schema()::regnamespace::oid
		AND a.datname = current_database() AND a.wait_event_type = 'Client'
		AND greatest(a.state_change, a.query_start) < clock_timestamp() - interval '3 seconds'`
	lockNotAvailable = "55P03"
	// The sleep of a server that has gone silent must not become the writer's.
	roundTripLimit = 2 * time.Minute
	pipelineLength = 512
)

// pipeline sends statements in batches, which saves a round trip for each.
type pipeline struct {
	db     *postgres
	batch  *pgx.Batch
	checks []func(int64, error) error
}

func (db *postgres) connect(ctx context.Context) error {
	if db.conn != nil && !db.conn.IsClosed() {
		return nil
	}
	config := db.pool.Config().ConnConfig
	config.RuntimeParams["lock_timeout"] = "1000"
	config.RuntimeParams["plan_cache_mode"] = "force_generic_plan"
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	// A commit must be on disk before it is reported, whatever the server's default; stronger settings stand.
	if _, err = conn.Exec(ctx, `SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`); err != nil {
		return errors.Join(err, conn.Close(ctx))
	}
	db.conn = conn
	return nil
}

func (db *postgres) begin() (transaction, error) {
	ctx, cancel := context.WithTimeout(context.Background(), roundTripLimit)
	defer cancel()
	if err := db.connect(ctx); err != nil {
		return nil, err
	}
	p := &pipeline{db: db, batch: &pgx.Batch{}}
	for {
		_, err := db.conn.Exec(ctx, "BEGIN; "+takeLock)
		if err == nil {
			return p, nil
		}
		p.rollback()
		var refusal *pgconn.PgError
		if !errors.As(err, &refusal) || refusal.Code != lockNotAvailable {
			return nil, err
		}
		if _, err := db.conn.Exec(ctx, evictFrozenWriter); err != nil {
			return nil, err
		}
	}
}

func (db *postgres) committed(t transaction) (bool, error) {
	serial, _, err := one(t.query, column[int64], `SELECT serial FROM writers WHERE id = ?`, db.id)
	return serial == db.serial, err
}

func (p *pipeline) start() (nextID, epoch int64, now time.Time, err error) {
	err = p.query(`SELECT next_id, epoch, clock_timestamp() FROM header`, nil, func(r row) error { return r.Scan(&nextID, &epoch, &now) })
	return nextID, epoch, now, err
}

func (p *pipeline) script(statements string) error {
	ctx, cancel := context.WithTimeout(context.Background(), roundTripLimit)
	defer cancel()
	_, err := p.db.conn.Exec(ctx, statements)
	return err
}

func (p *pipeline) exec(statement string, args []any, check func(int64, error) error) error {
	p.batch.Queue(p.db.bind(statement, args), args...)
	p.checks = append(p.checks, check)
	if len(p.checks) < pipelineLength && len(args) < pipelineLength/4 {
		return nil
	}
	return p.flush()
}

func (p *pipeline) query(statement string, args []any, each func(row) error) error {
	p.batch.Queue(p.db.bind(statement, args), args...)
	return p.send(each)
}

func (p *pipeline) flush() error { return p.send(nil) }

func (p *pipeline) send(each func(row) error) (err error) {
	batch, checks := p.batch, p.checks
	if batch.Len() == 0 {
		return nil
	}
	p.batch, p.checks = &pgx.Batch{}, nil
	ctx, cancel := context.WithTimeout(context.Background(), roundTripLimit)
	defer cancel()
	results := p.db.conn.SendBatch(ctx, batch)
	defer func() {
		if closing := results.Close(); err == nil {
			err = closing
		}
	}()
	for _, check := range checks {
		tag, err := results.Exec()
		if err := check(tag.RowsAffected(), err); err != nil {
			return err
		}
	}
	if each == nil {
		return nil
	}
	rows, err := results.Query()
	if err != nil {
		return err
	}
	return eachRow(rows, each)
}

func (p *pipeline) commit(notify bool) error {
	p.db.serial++
	p.batch.Queue(`INSERT INTO writers (id, serial) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET serial = excluded.serial, seen = now()`, p.db.id, p.db.serial)
	if notify {
		p.batch.Queue(`SELECT pg_notify('waybill', $1)`, strconv.FormatInt(p.db.id, 10))
	}
	p.batch.Queue("COMMIT")
	return p.flush()
}

func (p *pipeline) rollback() {
	if p.script("ROLLBACK") != nil {
		_ = p.db.conn.Close(context.Background())
	}
}
