// Package store holds all SQL. A query for a workspace's object takes that
// workspace, so another's object is simply not found.
//
// Each kind of object has a file. claims.go has the writes of a run's worker, and outcomes.go reads what a run made.
// store.go and errors.go have what all queries share. connect.go, migrate.go, backup.go and space.go treat the whole database.
package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Queries runs statements on the pool, or within one transaction.
type Queries struct {
	db interface {
		Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
		Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	}
}

// Store is a migrated database.
type Store struct {
	Queries
	Pool *pgxpool.Pool
	// Pooled is true behind a pooler, where LISTEN does not work.
	Pooled bool
}

// Open connects, and brings the schema up to date.
func Open(ctx context.Context, url string) (*Store, error) {
	pool, pooled, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := whileAlone(ctx, pool, func() error { return migrate(ctx, pool, latestSchema()) }); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot open the database: %w", err)
	}
	return &Store{Queries: Queries{pool}, Pool: pool, Pooled: pooled}, nil
}

// Tx runs statements within one transaction.
type Tx struct {
	Queries
	// Driver lets the job queue's library join the transaction.
	Driver pgx.Tx
}

// Transact commits all that work does, or nothing.
func (s *Store) Transact(ctx context.Context, work func(Tx) error) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return work(Tx{Queries: Queries{tx}, Driver: tx}) })
}

// NewID returns a random identifier.
func NewID() string {
	const length = 16 // In base 32, that is 80 bits.
	return strings.ToLower(rand.Text()[:length])
}

// all runs a query whose columns are named as T's fields.
func all[T any](ctx context.Context, q Queries, sql string, args ...any) ([]T, error) {
	rows, _ := q.db.Query(ctx, sql, args...) // Its error comes again from the rows.
	found, err := pgx.CollectRows(rows, pgx.RowToStructByNameLax[T])
	return found, translate(err)
}

// one is [all] for a query that gives one row. Without a row, it gives [ErrNotFound].
func one[T any](ctx context.Context, q Queries, sql string, args ...any) (T, error) {
	rows, _ := q.db.Query(ctx, sql, args...)
	found, err := pgx.CollectOneRow(rows, pgx.RowToStructByNameLax[T])
	return found, translate(err)
}

// value runs a query for a single cell.
func value[T any](ctx context.Context, q Queries, sql string, args ...any) (T, error) {
	rows, _ := q.db.Query(ctx, sql, args...)
	found, err := pgx.CollectOneRow(rows, pgx.RowTo[T])
	return found, translate(err)
}

// exec runs a statement that may touch no row.
func (q Queries) exec(ctx context.Context, sql string, args ...any) error {
	_, err := q.db.Exec(ctx, sql, args...)
	return translate(err)
}

// change runs a statement that must touch a row, and otherwise gives [ErrNotFound].
func (q Queries) change(ctx context.Context, sql string, args ...any) error {
	tag, err := q.db.Exec(ctx, sql, args...)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrNotFound
	}
	return translate(err)
}

// Page asks for a list's items, newest first, after the one with the ID After.
type Page struct {
	After string
	Limit int
}

// pageOf is the end of a query for a [Page] of a workspace's rows, given as $1, $2 and $3.
func pageOf(table, condition string) string {
	return ` FROM ` + table + ` WHERE workspace_id = $1 AND ` + condition + ` AND (created_at, id) <
		(coalesce((SELECT created_at FROM ` + table + ` WHERE id = $2 AND workspace_id = $1), 'infinity'), $2)
		ORDER BY created_at DESC, id DESC LIMIT $3`
}
