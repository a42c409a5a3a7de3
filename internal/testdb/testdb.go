// Package testdb gives each test a database of its own, on one private PostgreSQL for the test binary.
package testdb

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"basislab/internal/privatepg"
	"basislab/internal/store"
)

// serverURL is set by [Main].
var serverURL string

// Main runs a package's tests while PostgreSQL runs, and returns their exit status. Call it from TestMain.
func Main(m *testing.M) int {
	folder, err := os.MkdirTemp("", "basislab-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(folder) }()
	config := privatepg.Config{DataDir: folder, Binaries: os.Getenv("BASISLAB_POSTGRES_BIN")}
	server, err := privatepg.Start(context.Background(), config)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer server.Stop()
	serverURL = server.URL
	return m.Run()
}

// URL creates a database with no tables, and returns its URL.
func URL(t testing.TB) string {
	t.Helper()
	if serverURL == "" {
		t.Fatal("the package's TestMain does not call testdb.Main")
	}
	conn, err := pgx.Connect(t.Context(), serverURL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()
	name := "test_" + store.NewID()
	if _, err := conn.Exec(t.Context(), "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	address, err := url.Parse(serverURL)
	if err != nil {
		t.Fatal(err)
	}
	address.Path = "/" + name
	return address.String()
}

// Open migrates the database at a URL, and keeps it open until the test ends.
func Open(t testing.TB, address string) *store.Store {
	t.Helper()
	db, err := store.Open(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Pool.Close)
	return db
}
