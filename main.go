// Basis Lab fits small, readable networks of sigmoid and Gaussian units to a
// table, in a browser, over a REST API, or from the command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"basislab/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
