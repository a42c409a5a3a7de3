package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A pooler such as PgBouncer may give each transaction another session of PostgreSQL. Nothing here may then rely on
// what a session keeps: named prepared statements, LISTEN, or a lock that outlasts its transaction.

const (
	// leastConnections raises pgx's default, which is only four on a small machine, where workers and requests would queue.
	leastConnections = 10
	// connectTime is how long a database may take to grant a connection, unless its URL says otherwise.
	connectTime = 10 * time.Second
)

// connect returns a pool, and whether it leads through a pooler.
func connect(ctx context.Context, url string) (pool *pgxpool.Pool, pooled bool, err error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // pgx's message may quote the password.
		return nil, false, errors.New("the database URL is not valid; it looks like postgres://user:password@host/name")
	}
	config.MaxConns = max(config.MaxConns, leastConnections)
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTime
	}
	pooled, err = isPooler(ctx, config.ConnConfig)
	if err != nil {
		return nil, false, fmt.Errorf("cannot open the database: %w", err)
	}
	if pooled {
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	pool, err = pgxpool.NewWithConfig(ctx, config)
	return pool, pooled, err
}

// isPooler compares the process number of the handshake, which a pooler makes up, with the session's real one.
func isPooler(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer func() { _ = conn.Close(ctx) }()
	backend, err := value[uint32](ctx, Queries{conn}, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol)
	return backend != conn.PgConn().PID(), err
}
