package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"basislab/migrations"
)

// migrationLock is the advisory lock on which processes that start together take turns. It differs from the number
// that versions up to schema 3 locked, since a pooler's session may hold that one for ever.
const migrationLock = 0x62617369736c6163

// whileAlone does work, on other connections, while one open transaction holds the lock.
// A transaction keeps its session even behind a pooler, and its lock ends with it, also if this process dies.
func whileAlone(ctx context.Context, pool *pgxpool.Pool, work func() error) error {
	// Waiting inside PostgreSQL would take up a session, and a small pool might have none left for the work.
	const retryEvery = 50 * time.Millisecond
	for {
		err := tryAlone(ctx, pool, work)
		if !errors.Is(err, errLockTaken) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryEvery):
		}
	}
}

var errLockTaken = errors.New("another process holds the migration lock")

// tryAlone is [whileAlone], but gives [errLockTaken] where that would wait.
func tryAlone(ctx context.Context, pool *pgxpool.Pool, work func() error) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		locked, err := value[bool](ctx, Queries{tx}, `SELECT pg_try_advisory_xact_lock($1)`, migrationLock)
		if err != nil {
			return err
		}
		if !locked {
			return errLockTaken
		}
		// This transaction is idle during the work. A timeout that the operator has set would end it, and its lock.
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
			return err
		}
		if err := requireSecondSession(ctx, pool); err != nil {
			return err
		}
		return work()
	})
}

// requireSecondSession fails where a pooler would let the work wait for ever, for the session that holds the lock.
func requireSecondSession(ctx context.Context, pool *pgxpool.Pool) error {
	limited, cancel := context.WithTimeout(ctx, connectTime)
	defer cancel()
	err := pool.Ping(limited)
	timedOut := limited.Err() != nil && ctx.Err() == nil
	if err != nil && timedOut {
		return errors.New("it grants no second connection; give Basis Lab a pool of at least 2 in PgBouncer")
	}
	return err
}

// latestSchema counts the migrations, which are numbered from 1.
func latestSchema() int64 {
	files, _ := migrations.Files.ReadDir(".") // Embedded files cannot fail.
	return int64(len(files))
}

// schemaOf returns 0 for a database that was never migrated, and refuses one from a newer version.
func schemaOf(ctx context.Context, q Queries) (int64, error) {
	migrated, err := value[bool](ctx, q, `SELECT to_regclass('goose_db_version') IS NOT NULL`)
	if err != nil || !migrated {
		return 0, err
	}
	schema, err := value[int64](ctx, q, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	if err != nil {
		return 0, err
	}
	return schema, checkSchema("the database", schema)
}

func checkSchema(what string, schema int64) error {
	if schema > latestSchema() {
		return fmt.Errorf("%s has schema %d and this program knows up to %d; upgrade Basis Lab", what, schema, latestSchema())
	}
	return nil
}

// migrate brings the queue up to date, and our tables up to a schema.
func migrate(ctx context.Context, pool *pgxpool.Pool, schema int64) error {
	if _, err := schemaOf(ctx, Queries{pool}); err != nil {
		return err
	}
	queue, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := queue.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	db := stdlib.OpenDBFromPool(pool)
	defer func() { _ = db.Close() }()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files)
	if err != nil {
		return err
	}
	_, err = provider.UpTo(ctx, schema)
	return err
}
