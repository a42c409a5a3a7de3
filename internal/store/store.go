// Package store holds all SQL. A query for a workspace's object takes that
// workspace, so another's object is simply not found.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// ErrNotFound means that the object does not exist, or is not the workspace's.
var ErrNotFound = errors.New("not found")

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
	return &Store{Queries{pool}, pool, pooled}, nil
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

// Unreachable reports whether an error comes from the database being away.
func Unreachable(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return strings.HasPrefix(refusal.Code, "57P") || strings.HasPrefix(refusal.Code, "08") || refusal.Code == "53300"
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	return connecting || network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, context.DeadlineExceeded)
}

// DiskFull reports whether the database refused something because its disk is full.
func DiskFull(err error) bool {
	const diskFull = "53100"
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	return refused && refusal.Code == diskFull
}

// NewID returns a random identifier.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

// all runs a query whose columns are named as T's fields.
func all[T any](ctx context.Context, q Queries, sql string, args ...any) ([]T, error) {
	rows, _ := q.db.Query(ctx, sql, args...) // its error comes again from the rows
	found, err := pgx.CollectRows(rows, pgx.RowToStructByNameLax[T])
	return found, translate(err)
}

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

// change runs a statement that must touch a row.
func (q Queries) change(ctx context.Context, sql string, args ...any) error {
	tag, err := q.db.Exec(ctx, sql, args...)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrNotFound
	}
	return translate(err)
}

func translate(err error) error {
	const notText, parentGone = "22021", "23503"
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if errors.Is(err, pgx.ErrNoRows) || refused && (refusal.Code == notText || refusal.Code == parentGone) {
		return ErrNotFound
	}
	return err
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
