// Package transport holds what the pages, the API and the server share of HTTP.
//
//   - status.go is the one place where an error becomes a status.
//   - routes.go lets each route state its limits, which package server enforces.
//   - uploads.go hands a form's files to the lab.
//   - hosts.go tells which host names stay on this computer.
package transport
