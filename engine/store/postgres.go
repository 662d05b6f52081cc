package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

type postgres struct {
	location string
	pool     *pgxpool.Pool
	numbered sync.Map // statement text to the same with $1, $2, ...

	// The rest belongs to the writer. Its id and serial let it find out whether a commit that was cut off took effect.
	conn       *pgx.Conn
	id, serial int64
}

// The URL is left out because pgx cannot promise to hide the password of one that it cannot read.
var errPostgresURL = errors.New("the URL cannot be read; write postgres://user:password@host:5432/database, with special characters percent-encoded")

func describePostgres(location string) string {
	config, err := pgconn.ParseConfig(location)
	if err != nil {
		return "postgres://..."
	}
	return fmt.Sprintf("postgres://%s@%s/%s", config.User, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database)
}

func openPostgres(ctx context.Context, options Options) (database, error) {
	config, err := pgxpool.ParseConfig(options.Location)
	if err != nil {
		return nil, errPostgresURL
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	config.MaxConns = max(config.MaxConns, 8)
	settings := config.ConnConfig.RuntimeParams
	settings["application_name"] = "waybill"
	settings["default_transaction_isolation"] = "read committed"
	// A queue swings between empty and huge faster than statistics follow, and every query here has its index.
	settings["enable_seqscan"], settings["enable_bitmapscan"], settings["jit"] = "off", "off", "off"
	db := &postgres{location: describePostgres(options.Location), id: rand.Int64()}
	if db.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if err := db.pool.Ping(ctx); err != nil {
		db.pool.Close()
		return nil, err
	}
	return db, nil
}

func (db *postgres) name() string { return db.location }

// bind numbers the parameters, and cleans text that PostgreSQL would refuse, such as an error that quotes binary input.
func (db *postgres) bind(statement string, args []any) string {
	for i, arg := range args {
		if text, ok := arg.(string); ok && (!utf8.ValidString(text) || strings.Contains(text, "\x00")) {
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
		}
	}
	if known, ok := db.numbered.Load(statement); ok {
		return known.(string)
	}
	var numbered strings.Builder
	for i, part := range strings.Split(statement, "?") {
		if i > 0 {
			fmt.Fprintf(&numbered, "$%d", i)
		}
		numbered.WriteString(part)
	}
	db.numbered.Store(statement, numbered.String())
	return numbered.String()
}

func (db *postgres) read(ctx context.Context, statement string, args []any, each func(row) error) error {
	rows, err := db.pool.Query(ctx, db.bind(statement, args), args...)
	if err != nil {
		return err
	}
	return eachRow(rows, each)
}

func eachRow(rows pgx.Rows, each func(row) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (db *postgres) transient(err error) bool {
	var refusal *pgconn.PgError
	if errors.As(err, &refusal) {
		switch refusal.Code[:2] {
		case "08", "25", "40", "53", "55", "57", "58": // connection, standby, deadlock, resources, lock, shutdown, I/O
			return true
		}
	}
	var network net.Error
	var connect *pgconn.ConnectError
	return db.conn == nil || db.conn.IsClosed() || errors.As(err, &network) || errors.As(err, &connect) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (db *postgres) schema(script string) string {
	return strings.NewReplacer("$ID", "BIGINT", "$NAME", `TEXT COLLATE "C"`, "$BYTES", "BYTEA", "$CLUSTERED", "", "$THEN_ID", ", id").Replace(script)
}

func (db *postgres) hasSchemaQuery() string {
	return `SELECT tablename FROM pg_tables WHERE tablename = 'header' AND schemaname = current_schema()`
}

func (db *postgres) changes(ctx context.Context) <-chan struct{} {
	signals := make(chan struct{}, 1)
	go func() {
		for ctx.Err() == nil {
			db.listen(ctx, signals)
			pause(ctx.Done(), time.Second)
		}
	}()
	return signals
}

// listen returns when the connection fails. Polling covers the gap, and the writer reports an outage.
func (db *postgres) listen(ctx context.Context, signals chan<- struct{}) {
	conn, err := pgx.ConnectConfig(ctx, db.pool.Config().ConnConfig)
	if err != nil {
		return
	}
	defer conn.Close(context.Background())
	for _, err = conn.Exec(ctx, "LISTEN waybill"); err == nil; {
		var notice *pgconn.Notification
		if notice, err = conn.WaitForNotification(ctx); err == nil && notice.Payload != strconv.FormatInt(db.id, 10) {
			select {
			case signals <- struct{}{}:
			default:
			}
		}
	}
}

func (db *postgres) close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if db.conn != nil {
		// A row left behind does no harm, and is purged in time.
		_, _ = db.conn.Exec(ctx, `DELETE FROM writers WHERE id = $1`, db.id)
		_ = db.conn.Close(ctx)
	}
	db.pool.Close()
	return nil
}
