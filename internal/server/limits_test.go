package server

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"basislab/internal/transport"
)

func TestABodyOfUnannouncedLengthIsCutOffAtItsRoutesLimit(t *testing.T) {
	router := transport.NewRouter()
	router.Use(limitBody(router))
	router.Post("/", func(w http.ResponseWriter, r *http.Request) {
		if _, err := io.ReadAll(r.Body); err != nil {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
	})
	router.SetLimits(http.MethodPost, "/", transport.Limits{ContentBytes: 8, FormBytes: 2})
	for size, want := range map[int]int{10: http.StatusOK, 11: http.StatusRequestEntityTooLarge} {
		request := newRequest(t, http.MethodPost, "/", strings.NewReader(strings.Repeat("x", size)))
		request.ContentLength = -1
		got := answer(router, request).Code
		if got != want {
			t.Errorf("%d bytes gave %d, want %d", size, got, want)
		}
	}
}

func TestEachPoolHasItsOwnSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		router := transport.NewRouter()
		router.Use(limitConcurrency(router, 1, 2))
		routes := map[string]transport.Limits{"/page": transport.Ordinary, "/stream": transport.Stream, "/probe": transport.Probe}
		for path, limits := range routes {
			router.Get(path, func(_ http.ResponseWriter, r *http.Request) {
				if r.URL.Query().Has("slow") {
					<-finish
				}
			})
			router.SetLimits(http.MethodGet, path, limits)
		}
		occupy := func(path string) {
			go answer(router, newRequest(t, http.MethodGet, path+"?slow", nil))
			synctest.Wait()
		}
		wantStatus := func(path string, want int) {
			t.Helper()
			got := answer(router, newRequest(t, http.MethodGet, path, nil)).Code
			if got != want {
				t.Errorf("%s gave %d, want %d", path, got, want)
			}
		}

		occupy("/page")
		occupy("/stream")
		wantStatus("/page", http.StatusTooManyRequests)
		wantStatus("/stream", http.StatusOK)

		occupy("/stream")
		wantStatus("/stream", http.StatusTooManyRequests)
		wantStatus("/probe", http.StatusOK)

		close(finish)
		synctest.Wait()
		wantStatus("/page", http.StatusOK)
		wantStatus("/stream", http.StatusOK)
	})
}
