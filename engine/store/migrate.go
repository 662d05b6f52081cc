package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Migrate copies a SQLite store into an empty PostgreSQL one, and returns the rows copied by table. The source is
// marked first, so there is no moment at which both could run; a migration that was cut short can be run again.
func Migrate(ctx context.Context, who, from, to string) (copied map[string]int, err error) {
	if IsPostgres(from) || !IsPostgres(to) {
		return nil, refuse("a store moves from SQLite to a postgres:// URL")
	}
	if _, err := os.Stat(from); err != nil {
		return nil, fmt.Errorf("store %s: %w", from, ErrMissing)
	}
	source, err := open(ctx, Options{Location: from, Run: true})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	target, err := Open(ctx, Options{Location: to, Run: true})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, target.Close()) }()

	header, err := source.Header(ctx)
	if err != nil {
		return nil, err
	}
	if header.MovedTo != "" && header.MovedTo != target.Name() {
		return nil, refuse("store %s was already migrated to %s", from, header.MovedTo)
	}
	if err := target.write(ctx, requireUnused); err != nil {
		return nil, err
	}
	if err := source.write(ctx, func(t *tx) error {
		t.removeNodes(`DELETE FROM nodes RETURNING id`)
		t.exec(`UPDATE header SET moved_to = ?`, target.Name())
		return nil
	}); err != nil {
		return nil, err
	}
	err = target.write(ctx, func(t *tx) (err error) {
		if err := requireUnused(t); err != nil {
			return err
		}
		if copied, err = copyTables(source.reader(ctx), t); err != nil {
			return err
		}
		t.nextID, _, err = one(source.reader(ctx), column[int64], `SELECT next_id FROM header`)
		t.exec(`UPDATE header SET restored_at = ?, held = ?, backup = ?`, micros(header.RestoredAt), bit(header.Held), bit(header.Backup))
		t.record(AuditEntry{Who: who, Action: "migrate", Target: "store", Detail: "from " + from})
		t.changeFacts()
		return err
	})
	return copied, err
}

func requireUnused(t *tx) error {
	if t.nextID != 1 {
		return refuse("the PostgreSQL store has been used already; migrate into an empty database")
	}
	return nil
}

func copyTables(source querier, t *tx) (map[string]int, error) {
	tables, err := list(source, column[string], `SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'header' AND name NOT LIKE 'sqlite%'`)
	if err != nil {
		return nil, err
	}
	copied := map[string]int{}
	for _, table := range tables {
		columns, err := list(source, column[string], `SELECT name FROM pragma_table_info(?)`, table)
		if err != nil {
			return nil, err
		}
		names := strings.Join(columns, ", ")
		insert := `INSERT INTO ` + table + ` (` + names + `) VALUES (` + marks(len(columns)) + `)`
		err = source(`SELECT `+names+` FROM `+table, nil, func(r row) error {
			values, into := make([]any, len(columns)), make([]any, len(columns))
			for i := range values {
				into[i] = &values[i]
			}
			if err := r.Scan(into...); err != nil {
				return err
			}
			if t.exec(insert, values...); table == "chunks" {
				t.fail(t.conn.flush())
			}
			copied[table]++
			return t.err
		})
		if err != nil {
			return nil, err
		}
	}
	return copied, nil
}
