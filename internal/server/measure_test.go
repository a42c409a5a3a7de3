package server

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
)

func TestAPanicIsLoggedByItsRouteAndHiddenFromTheUser(t *testing.T) {
	var logged strings.Builder
	log := slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelDebug}))
	router := chi.NewRouter()
	router.Use(measure(newRequestSeconds(), log), recoverPanics(log))
	router.Get("/s/{id}", func(http.ResponseWriter, *http.Request) { panic("the cause") })

	got := answer(router, newRequest(t, http.MethodGet, "/s/SECRET", nil))
	if got.Code != http.StatusInternalServerError || !strings.Contains(got.Body.String(), "on our side") {
		t.Errorf("the answer is %d: %s", got.Code, got.Body)
	}
	if strings.Contains(got.Body.String(), "goroutine") {
		t.Errorf("the user is shown the stack: %s", got.Body)
	}
	for _, want := range []string{`msg=panic route=/s/{id} error="the cause"`, "route=/s/{id} status=500"} {
		if !strings.Contains(logged.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &logged)
		}
	}
	if strings.Contains(logged.String(), "SECRET") {
		t.Errorf("the log holds the token:\n%s", &logged)
	}
}
