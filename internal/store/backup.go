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

const (
	manifestName   = "manifest.json"
	tableExtension = ".copy"
)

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
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return pgx.BeginTxFunc(ctx, pool, snapshot, func(tx pgx.Tx) error {
		schema, err := schemaOf(ctx, Queries{tx})
		if err != nil {
			return err
		}
		if schema == 0 {
			return errors.New("the database holds no Basis Lab; give the server's --data-dir or --database-url")
		}
		archive := zip.NewWriter(to)
		return errors.Join(writeArchive(ctx, tx, schema, archive), archive.Close())
	})
}

func writeArchive(ctx context.Context, tx pgx.Tx, schema int64, archive *zip.Writer) error {
	file, err := archive.Create(manifestName)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(file).Encode(manifest{Schema: schema}); err != nil {
		return err
	}
	for _, table := range tables {
		file, err := archive.Create(table + tableExtension)
		if err != nil {
			return err
		}
		if _, err := tx.Conn().PgConn().CopyTo(ctx, file, `COPY `+table+` TO STDOUT`); err != nil {
			return err
		}
	}
	return nil
}

// Restore fills a database that has no workspace, wholly or not at all, and brings it up to date.
func Restore(ctx context.Context, url string, backup fs.FS) error {
	schema, err := backupSchema(backup)
	if err != nil {
		return err
	}
	pool, _, err := connect(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	return whileAlone(ctx, pool, func() error {
		if err := emptyAt(ctx, pool, schema); err != nil {
			return err
		}
		if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return fill(ctx, tx, backup) }); err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		return migrate(ctx, pool, latestSchema())
	})
}

// backupSchema reads a backup's manifest, and refuses one from a newer version.
func backupSchema(backup fs.FS) (int64, error) {
	var m manifest
	text, err := fs.ReadFile(backup, manifestName)
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil || m.Schema < 1 {
		return 0, errors.New("this is not a Basis Lab backup")
	}
	return m.Schema, checkSchema("the backup", m.Schema)
}

var errOccupied = errors.New("the database already holds workspaces, and a restore replaces nothing; give an empty one")

// emptyAt readies an unused database for rows of the given schema.
func emptyAt(ctx context.Context, pool *pgxpool.Pool, schema int64) error {
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		present, err := schemaOf(ctx, Queries{tx})
		if err != nil || present == 0 {
			return err
		}
		if err := lockUnused(ctx, tx); err != nil {
			return err
		}
		if present <= schema {
			return nil
		}
		// Migrations only go up, so tables that are newer than the backup's are made again.
		_, err = tx.Exec(ctx, `DROP TABLE goose_db_version, `+strings.Join(tables, ", "))
		return err
	})
	if err != nil {
		return err
	}
	return migrate(ctx, pool, schema)
}

// lockUnused refuses a database that has a workspace, and lets none start until the transaction ends.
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

// fill copies a backup's rows into tables of its schema.
func fill(ctx context.Context, tx pgx.Tx, backup fs.FS) error {
	if err := lockUnused(ctx, tx); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM installation; DELETE FROM tickets`); err != nil {
		return err
	}
	for _, table := range tables {
		if err := fillTable(ctx, tx, backup, table); err != nil {
			return err
		}
	}
	// A job's number means nothing in another queue. A run without one is taken for abandoned, and gets a new job.
	_, err := tx.Exec(ctx, `UPDATE runs SET job_id = 0, progress = NULL, heartbeat_at = '2000-01-01',
		status = CASE status WHEN 'running' THEN 'queued' ELSE status END WHERE status IN ('queued', 'running', 'cancelled')`)
	return err
}

func fillTable(ctx context.Context, tx pgx.Tx, backup fs.FS, table string) error {
	file, err := backup.Open(table + tableExtension)
	if err != nil {
		return err
	}
	_, err = tx.Conn().PgConn().CopyFrom(ctx, file, `COPY `+table+` FROM STDIN`)
	return errors.Join(err, file.Close())
}
