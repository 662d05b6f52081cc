package store

import (
	"context"
	_ "embed"
	"fmt"
)

//go:embed schema/1.sql
var version1 string

//go:embed schema/1.postgres.sql
var version1Postgres string

// migrations[n] turns format n into format n+1. A released one is never edited.
var migrations = []struct{ both, postgres string }{
	{version1, version1Postgres},
}

// upgrade works under the write lock, so nodes that start together take turns.
func upgrade(ctx context.Context, db database, create bool) error {
	version, err := formatVersion(db, readerOf(ctx, db))
	switch {
	case err != nil || version == len(migrations):
		return err
	case version == 0 && !create:
		return ErrMissing
	}
	t, err := db.begin()
	if err != nil {
		return err
	}
	if err = applyMigrations(db, t); err != nil {
		t.rollback()
	}
	return err
}

func applyMigrations(db database, t transaction) error {
	version, err := formatVersion(db, t.query)
	if err != nil {
		return err
	}
	for _, migration := range migrations[version:] {
		script := db.schema(migration.both)
		if _, ok := db.(*postgres); ok {
			script += migration.postgres
		}
		if err := t.script(script); err != nil {
			return err
		}
	}
	if err := t.script(fmt.Sprintf("UPDATE header SET version = %d", len(migrations))); err != nil {
		return err
	}
	return t.commit(false)
}

func formatVersion(db database, query querier) (int, error) {
	if _, exists, err := one(query, column[string], db.hasSchemaQuery()); err != nil || !exists {
		return 0, err
	}
	version, _, err := one(query, column[int], `SELECT version FROM header`)
	if version > len(migrations) {
		return 0, fmt.Errorf("it has format %d, from a newer release; this engine reads up to format %d, so upgrade it", version, len(migrations))
	}
	return version, err
}
