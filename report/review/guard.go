package review

import (
	"crypto/subtle"
	"net"
	"net/http"
)

// guard lets through only the requests of our own page.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", s.frame.Policy+"; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin") // the address holds the token
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if why := s.refusal(r); why != "" {
			http.Error(w, why, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// refusal returns why a request may not be answered, or nothing.
func (s *Server) refusal(r *http.Request) string {
	origin := r.Header.Get("Origin")
	isRead := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case !isLoopbackName(r.Host): // another site's name can be made to resolve to loopback
		return "regress review answers only at 127.0.0.1 and localhost"
	case origin != "http://"+r.Host && (origin != "" || !isRead): // a browser leaves it out only to read
		return "regress review answers only its own page"
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
		return "the token is wrong: open the whole address that regress review printed"
	}
	return ""
}

// isLoopbackName takes any port, because an SSH tunnel or a container may forward another one to ours.
func isLoopbackName(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || host == "localhost"
}
