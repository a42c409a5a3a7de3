package cli

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"basislab/internal/privatepg"
	"basislab/internal/store"
)

type backupCommand struct {
	Out string `arg:"" help:"The zip to write."`
	database
}

func (b *backupCommand) Run(c console) error {
	if err := checkOutput(b.Out); err != nil {
		return err
	}
	if b.DatabaseURL == "" && !privatepg.Exists(b.DataDir) {
		return fmt.Errorf("%s holds no data; give the server's --data-dir or --database-url", b.DataDir)
	}
	return b.withShared(c, func(url string) error {
		const ownerOnly = 0o600 // A backup holds every user's data.
		return replaceFile(b.Out, ownerOnly, func(file io.Writer) error { return store.Backup(c.ctx, url, file) })
	})
}

type restoreCommand struct {
	Backup string `arg:"" help:"A zip that backup wrote."`
	database
}

func (r *restoreCommand) Run(c console) error {
	archive, err := zip.OpenReader(r.Backup)
	if _, ok := errors.AsType[*fs.PathError](err); ok { // The file could not be opened at all.
		return err
	}
	if err != nil {
		return fmt.Errorf("%s is not a Basis Lab backup, or it is cut short", r.Backup)
	}
	defer func() { _ = archive.Close() }()
	return r.withOwn(c, func(url string) error { return store.Restore(c.ctx, url, archive) })
}
