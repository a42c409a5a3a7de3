package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Footprint is what the database takes up on its disk, in bytes.
type Footprint struct {
	// Log is the size of the write-ahead log.
	Log int64
	// Files is the size of the files that hold datasets and runs, and Stored the part of it that is in use.
	Files, Stored int64
}

// Gaps is the part of the files that deleted rows have left. PostgreSQL reuses it after a vacuum.
func (f Footprint) Gaps() int64 { return max(f.Files-f.Stored, 0) }

// Footprint measures the private database. It needs a superuser.
func (q Queries) Footprint(ctx context.Context) (Footprint, error) {
	// pg_column_size gives a value's size as it is stored, without reading it.
	// The 2,000 bytes stand for a row's small columns, and the 4% for the headers and the index of large values.
	return one[Footprint](ctx, q, `SELECT
		(SELECT coalesce(sum(size), 0) FROM pg_ls_waldir())::bigint AS log,
		pg_total_relation_size('datasets') + pg_total_relation_size('runs') AS files,
		(1.04 * (
			(SELECT coalesce(sum(2000::bigint + pg_column_size(file) + pg_column_size(profile)), 0) FROM datasets) +
			(SELECT coalesce(sum(2000::bigint
				+ coalesce(pg_column_size(source), 0)
				+ coalesce(pg_column_size(model), 0)
				+ coalesce(pg_column_size(detail), 0)
				+ coalesce(pg_column_size(steps), 0)
				+ coalesce(pg_column_size(summary), 0)), 0) FROM runs)
		))::bigint AS stored`)
}

// Reclaim makes the space of deleted datasets and runs usable at once, and drops the log that is no longer needed.
// It needs a superuser. Its caller may be inside a transaction, so it takes no connection from the pool.
func (s *Store) Reclaim(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, s.Pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	largeValues, err := value[string](ctx, Queries{conn}, `SELECT string_agg(reltoastrelid::regclass::text, ', ')
		FROM pg_class WHERE oid IN ('datasets'::regclass, 'runs'::regclass)`)
	if err != nil {
		return err
	}
	for _, statement := range []string{
		// Shortening a file would wait for the caller's own lock on its table. The large values lie in files of their own.
		`VACUUM (TRUNCATE false, PROCESS_TOAST false) datasets, runs`,
		`VACUUM ` + largeValues,
		`CHECKPOINT`,
	} {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
