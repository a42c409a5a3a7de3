package store

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A backup is a zip: manifest.json, and each table in the text format of COPY. It needs
// no pg_dump, and moves between PostgreSQL versions. The queue is left out, and rebuilt from the runs.

// tables lists ours, each after those that it refers to.
var tables = []string{"installation", "workspaces", "workspace_keys", "tickets", "datasets", "studies", "runs", "shares"}

type manifest struct {
	Schema int64 `json:"schema"`
}

// Backup writes everything as of one moment, while servers go on. It changes nothing, not even an old schema.
func Backup(ctx context.Context, url string, to io.Writer) error {
	pool, _, err := connect(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		schema, err := schemaOf(ctx, Queries{tx})
		if err != nil {
			return err
		}
		if schema == 0 {
			return errors.New("the database holds no Basis Lab; give the server's --data-dir or --database-url")
		}
		archive := zip.NewWriter(to)
		file, err := archive.Create("manifest.json")
		if err == nil {
			err = json.NewEncoder(file).Encode(manifest{schema})
		}
		for i := 0; i < len(tables) && err == nil; i++ {
			if file, err = archive.Create(tables[i] + ".copy"); err == nil {
				_, err = tx.Conn().PgConn().CopyTo(ctx, file, `COPY `+tables[i]+` TO STDOUT`)
			}
		}
		return errors.Join(err, archive.Close())
	})
}

// schemaOf returns 0 for a database that was never migrated, and refuses one from a newer version.
func schemaOf(ctx context.Context, q Queries) (int64, error) {
	if migrated, err := value[bool](ctx, q, `SELECT to_regclass('goose_db_version') IS NOT NULL`); err != nil || !migrated {
		return 0, err
	}
	schema, err := value[int64](ctx, q, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	if err == nil {
		err = checkSchema("the database", schema)
	}
	return schema, err
}

// Restore fills a database that has no workspace, wholly or not at all, and brings it up to date.
func Restore(ctx context.Context, url string, backup fs.FS) error {
	var m manifest
	if text, err := fs.ReadFile(backup, "manifest.json"); err != nil || json.Unmarshal(text, &m) != nil || m.Schema < 1 {
		return errors.New("this is not a Basis Lab backup")
	}
	if err := checkSchema("the backup", m.Schema); err != nil {
		return err
	}
	pool, _, err := connect(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	return whileAlone(ctx, pool, func() error {
		if err := emptyAt(ctx, pool, m.Schema); err != nil {
			return err
		}
		if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return fill(ctx, tx, backup) }); err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		return migrate(ctx, pool, latestSchema())
	})
}

var errOccupied = errors.New("the database already holds workspaces, and a restore replaces nothing; give an empty one")

// emptyAt readies an unused database for rows of the given schema.
func emptyAt(ctx context.Context, pool *pgxpool.Pool, schema int64) error {
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		present, err := schemaOf(ctx, Queries{tx})
		if err != nil || present == 0 {
			return err
		}
		if err := lockUnused(ctx, tx); err != nil || present <= schema {
			return err
		}
		_, err = tx.Exec(ctx, `DROP TABLE goose_db_version, `+strings.Join(tables, ", "))
		return err
	})
	if err != nil {
		return err
	}
	return migrate(ctx, pool, schema)
}

func lockUnused(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, `LOCK workspaces`); err != nil {
		return err
	}
	used, err := value[bool](ctx, Queries{tx}, `SELECT EXISTS (SELECT FROM workspaces)`)
	if used {
		return errOccupied
	}
	return err
}

func fill(ctx context.Context, tx pgx.Tx, backup fs.FS) error {
	if err := lockUnused(ctx, tx); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM installation; DELETE FROM tickets`); err != nil {
		return err
	}
	for _, table := range tables {
		file, err := backup.Open(table + ".copy")
		if err != nil {
			return err
		}
		_, err = tx.Conn().PgConn().CopyFrom(ctx, file, `COPY `+table+` FROM STDIN`)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	// A job's number means nothing in another queue. A run without one is taken for abandoned, and gets a new job.
	_, err := tx.Exec(ctx, `UPDATE runs SET job_id = 0, progress = NULL, heartbeat_at = '2000-01-01',
		status = CASE status WHEN 'running' THEN 'queued' ELSE status END WHERE status IN ('queued', 'running', 'cancelled')`)
	return err
}
