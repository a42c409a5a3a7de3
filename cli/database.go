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

// with gives work the database's URL, and runs a private server meanwhile if none was named.
func (d database) with(c console, work func(url string) error) error {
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

// beside is [database.with], but takes the private server that another process runs on the data folder, if there is one.
func (d database) beside(c console, work func(url string) error) error {
	if d.DatabaseURL != "" {
		return work(d.DatabaseURL)
	}
	url, err := privatepg.Find(c.ctx, d.DataDir)
	if err != nil {
		return err
	}
	if url == "" {
		return d.with(c, work)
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

// inLab returns the function that opens the lab at a URL, for the length of work.
func (d database) inLab(c console, config lab.Config, work func(*lab.Lab) error) func(url string) error {
	return func(url string) error {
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
}

// withLab opens the lab for the length of work.
func (d database) withLab(c console, config lab.Config, work func(*lab.Lab) error) error {
	return d.with(c, d.inLab(c, config, work))
}
