package cli

import (
	"basislab/internal/lab"
	"basislab/internal/privatepg"
	"basislab/internal/store"
)

// database says which PostgreSQL to use.
type database struct {
	DatabaseURL string `placeholder:"URL" env:"BASISLAB_DATABASE_URL,DATABASE_URL" help:"A PostgreSQL server to use. Without one, Basis Lab runs its own."`
	DataDir     string `placeholder:"DIR" default:"${data_dir}" env:"BASISLAB_DATA_DIR" help:"Where its own PostgreSQL keeps the data (${default})."`
	PostgresBin string `placeholder:"DIR" env:"BASISLAB_POSTGRES_BIN" help:"The folder with postgres and initdb, if they are not found."`
}

// withOwn gives work the database's URL, and runs a private server meanwhile if none was named.
func (d database) withOwn(c console, work func(url string) error) error {
	if d.DatabaseURL != "" {
		return work(d.DatabaseURL)
	}
	tell := func(line string) { c.tell("%s", line) }
	server, err := privatepg.Start(c.ctx, privatepg.Config{DataDir: d.DataDir, Binaries: d.PostgresBin, Tell: tell})
	if err != nil {
		return err
	}
	defer server.Stop()
	return d.explain(work(server.URL))
}

// withShared is [database.withOwn], but takes the private server that another process runs on the data folder, if there is one.
func (d database) withShared(c console, work func(url string) error) error {
	if d.DatabaseURL != "" {
		return work(d.DatabaseURL)
	}
	url, err := privatepg.Find(c.ctx, d.DataDir)
	if err != nil {
		return err
	}
	if url == "" {
		return d.withOwn(c, work)
	}
	return d.explain(work(url))
}

// explain names the disk if that is why the private server failed.
func (d database) explain(err error) error {
	if store.Unreachable(err) || store.DiskFull(err) {
		return privatepg.BlameDisk(d.DataDir, err)
	}
	return err
}

// withLab opens the database and the lab, for the length of work.
func (d database) withLab(c console, config lab.Config, work func(*lab.Lab) error) error {
	return d.withOwn(c, func(url string) error { return d.openLab(c, url, config, work) })
}

// openLab opens the lab at a URL, for the length of work.
func (d database) openLab(c console, url string, config lab.Config, work func(*lab.Lab) error) error {
	config.DatabaseURL = url
	if d.DatabaseURL == "" {
		config.DataDir = d.DataDir
	}
	l, err := lab.New(c.ctx, config)
	if err != nil {
		return err
	}
	defer l.Close()
	return work(l)
}
