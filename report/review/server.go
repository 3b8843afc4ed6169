package review

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/report/internal/page"
	"github.com/regress/regress/scene"
)

const (
	maxRequestBytes = 8 << 20 // the IDs of a quarter of a million entries
	exhibitsAtOnce  = 2       // which bounds the memory
	headerTimeout   = 10 * time.Second
)

// A Server is a review that is listening.
type Server struct {
	queue    *queue
	listener net.Listener
	token    string
	frame    page.Frame
	showing  chan struct{}
}

// Listen finds the pending pictures in dir and below, and takes a port on loopback: any free one, if port is 0.
// The policy gives the limits of a picture whose run did not record its own. Serve must follow.
func Listen(ctx context.Context, dir string, port uint16, policy *golden.Policy) (*Server, error) {
	examiner, err := diagnose.NewExaminer(scene.Default())
	if err != nil {
		return nil, err
	}
	q := &queue{
		revision: 1, // 0 is that of a page that knows nothing
		dir:      dir,
		judge:    &judge{policy, examiner},
		found:    make(chan struct{}, 1),
		byPath:   map[string]*item{},
		byID:     map[string]*item{},
	}
	if err := q.scan(ctx); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, err
	}
	if q.journal, err = store.NewJournal(); err != nil {
		listener.Close()
		return nil, err
	}
	return &Server{q, listener, rand.Text(), page.Served(), make(chan struct{}, exhibitsAtOnce)}, nil
}

// URL returns the page's address. Whoever has it can decide on the pictures.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/?token=" + s.token }

// A Tally counts the pictures by what has become of them.
type Tally struct{ Pending, Accepted, Rejected int }

// Tally returns the counts as they stand.
func (s *Server) Tally() Tally {
	counts := map[decision]int{}
	for _, e := range s.queue.since(0).Entries {
		counts[e.Decision]++
	}
	return Tally{counts[""], counts[accepted], counts[rejected]}
}

// Serve answers requests until the context ends. It lets a decision that is being
// written finish, and then deletes the copies that were kept for undoing.
func (s *Server) Serve(ctx context.Context) error {
	var relay parallel.Relay
	defer relay.Throw()
	group, ctx := errgroup.WithContext(ctx)
	server := &http.Server{Handler: s.guard(s.routes(ctx)), ReadHeaderTimeout: headerTimeout}
	group.Go(func() error { return server.Serve(s.listener) })
	group.Go(relay.Guard(func() (err error) {
		// Shutdown would wait seconds for the spare connections that a browser opens.
		defer func() { err = server.Close() }()
		s.queue.judgeAll(ctx)
		return nil
	}))
	err := group.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	s.queue.deciding.Lock() // any later decision finds that the context has ended
	defer s.queue.deciding.Unlock()
	return errors.Join(err, s.queue.journal.Close())
}

// routes takes the server's own context. A decision that has been asked for is made even if its page is closed.
func (s *Server) routes(ctx context.Context) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.servePage)
	mux.HandleFunc("GET /entries", s.serveEntries)
	mux.HandleFunc("GET /exhibit", s.serveExhibit)
	mux.HandleFunc("POST /accept", s.performer(ctx, (*queue).accept))
	mux.HandleFunc("POST /reject", s.performer(ctx, (*queue).reject))
	mux.HandleFunc("POST /undo", s.performer(ctx, (*queue).undo))
	return mux
}

func (s *Server) servePage(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	io.WriteString(w, s.frame.Head+s.frame.Tail)
}

// revisionOf returns the latest revision that a request's page knows of. It is 0 for one that has just loaded.
func revisionOf(r *http.Request) int {
	revision, _ := strconv.Atoi(r.URL.Query().Get("since"))
	return revision
}

func (s *Server) serveEntries(w http.ResponseWriter, r *http.Request) {
	if revisionOf(r) == 0 {
		if err := s.queue.scan(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	reply(w, s.queue.since(revisionOf(r)))
}

// A showing is the answer to a request for an entry's pictures.
type showing struct {
	Exhibit *page.Exhibit `json:"exhibit"`
	Changes changes       `json:"changes"`
}

func (s *Server) serveExhibit(w http.ResponseWriter, r *http.Request) {
	it, err := s.queue.find(r.URL.Query().Get("id"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	select {
	case <-r.Context().Done(): // the page has gone on to another entry
		return
	case s.showing <- struct{}{}:
	}
	exhibit := s.queue.exhibit(r.Context(), it)
	<-s.showing
	reply(w, showing{exhibit, s.queue.since(revisionOf(r))})
}

func (s *Server) performer(ctx context.Context, act action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			IDs []string `json:"ids"`
		}
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&request); err != nil {
			http.Error(w, `want {"ids": [...]}: `+err.Error(), http.StatusBadRequest)
			return
		}
		receipt := s.queue.perform(ctx, act, request.IDs)
		receipt.Changes = s.queue.since(revisionOf(r))
		reply(w, receipt)
	}
}

func reply[T changes | showing | receipt](w http.ResponseWriter, answer T) {
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(answer) // it fails only if the page has gone
}
