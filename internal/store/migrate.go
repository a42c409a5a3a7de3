package store

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"basislab/migrations"
)

// migrationLock is the advisory lock on which processes that start together take turns.
const migrationLock = 0x62617369736c6162

func whileAlone(ctx context.Context, pool *pgxpool.Pool, work func() error) error {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack() // closing it releases the lock
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, migrationLock); err != nil {
		return err
	}
	return work()
}

// latestSchema counts the migrations, which are numbered from 1.
func latestSchema() int64 {
	files, _ := migrations.Files.ReadDir(".") // embedded files cannot fail
	return int64(len(files))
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
	if err == nil {
		_, err = provider.UpTo(ctx, schema)
	}
	return err
}
