package server

import (
	"net/http"

	"basislab/internal/lab"
)

// contentPolicy lets a page load from this server alone. Observable Plot needs inline styles, and data: images for rasters.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

func setSecurityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		// No other site learns a link's token. With no-referrer, Firefox would send our own forms with the Origin null,
		// which on plain HTTP is all that the cross-site check has to go by.
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Robots-Tag", "noindex")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// checkOrigin refuses foreign host names and cross-site requests. For the rest, it tells the lab how their links start.
func checkOrigin(site Site) wrapper {
	crossSite := http.NewCrossOriginProtection()
	if site.public != nil {
		_ = crossSite.AddTrustedOrigin(site.public.String()) // NewSite has checked its form.
	}
	return around(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !site.answersTo(r.Host) {
			refuse(w, r, http.StatusMisdirectedRequest,
				"this server does not answer to that host name; its operator can name it with --public-url")
			return
		}
		if crossSite.Check(r) != nil {
			refuse(w, r, http.StatusForbidden, "requests from other sites are refused")
			return
		}
		ctx := lab.WithOrigin(r.Context(), site.origin(r))
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}
