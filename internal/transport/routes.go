package transport

import (
	"cmp"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"basislab/models/table/limits"
)

// Pool names the slots of which a request takes one while it is served.
type Pool int

// The pools of slots.
const (
	// Requests is for those that end soon.
	Requests Pool = iota
	// Streams is for those that last as long as a fit, and would use up the slots of the rest.
	Streams
	// Unlimited is for those that must be answered when nothing else can.
	Unlimited
)

// Limits bound a request to one route.
type Limits struct {
	// ContentBytes is the size that users are told of: that of a file, or of a body that holds none.
	ContentBytes int64
	// FormBytes is what a body may have beyond that, for the form around its file.
	FormBytes int64
	// ReadTime is how long a body may take to arrive. One that trickles in would keep its slot for ever.
	ReadTime time.Duration
	Pool     Pool
}

// BodyBytes is the size of the largest body.
func (l Limits) BodyBytes() int64 { return l.ContentBytes + l.FormBytes }

// These bound a body that holds no file.
const (
	smallBodyBytes = 1 << 20
	smallBodyTime  = 30 * time.Second
)

// The limits that a route can state.
var (
	// Ordinary holds for every route that states no other.
	Ordinary = Limits{ContentBytes: smallBodyBytes, ReadTime: smallBodyTime, Pool: Requests}
	// Upload is for a route that takes a file.
	Upload = Limits{ContentBytes: limits.MaxFileBytes, FormBytes: smallBodyBytes, ReadTime: 15 * time.Minute, Pool: Requests}
	// Stream is for a route that goes on sending events.
	Stream = Limits{ContentBytes: smallBodyBytes, ReadTime: smallBodyTime, Pool: Streams}
	// Probe is for a route by which an operator watches the server.
	Probe = Limits{ContentBytes: smallBodyBytes, ReadTime: smallBodyTime, Pool: Unlimited}
)

// Router is a chi router that also knows its routes' limits, so that middleware can apply them before any handler runs.
type Router struct {
	*chi.Mux
	limits map[route]Limits
}

type route struct{ method, pattern string }

// NewRouter returns a router with no routes.
func NewRouter() *Router { return &Router{Mux: chi.NewRouter(), limits: map[route]Limits{}} }

// SetLimits states a route's limits. The pattern is the whole one, with the prefix of any subrouter.
// Like adding a route, it must be done before the router serves.
func (r *Router) SetLimits(method, pattern string, limits Limits) {
	r.limits[route{method: method, pattern: pattern}] = limits
}

// LimitsOf returns the limits of the route that will serve a request, and [Ordinary] if none will.
func (r *Router) LimitsOf(request *http.Request) Limits {
	method := request.Method
	if method == http.MethodHead { // The route for GET serves it.
		method = http.MethodGet
	}
	path := cmp.Or(request.URL.RawPath, request.URL.Path) // chi routes by the same one.
	pattern := r.Find(chi.NewRouteContext(), method, path)
	if limits, ok := r.limits[route{method: method, pattern: pattern}]; ok {
		return limits
	}
	return Ordinary
}
