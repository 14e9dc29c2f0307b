package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

// GetArtifactPath returns the path of a build output such as "dist" or "bin/pare", and fails the test if it is
// absent.
func GetArtifactPath(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(FindRepositoryRoot(t), name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s is not built: run ./build.sh", name)
	}
	return path
}

// FindRepositoryRoot returns the nearest ancestor of the working directory that contains go.mod.
func FindRepositoryRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test is not inside the checkout")
	return ""
}

// Server is a static file server that hosts the site under a sub-path.
type Server struct {
	Origin string
	// URL is the site's base URL, with a trailing slash.
	URL       string
	directory atomic.Value
	isOffline atomic.Bool
}

// StartServer serves directory until the test ends.
func StartServer(t testing.TB, directory string) *Server {
	const path = "/someone/pare/"
	s := &Server{}
	s.SetDirectory(directory)
	httpServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.isOffline.Load() {
			panic(http.ErrAbortHandler)
		}
		// Without this header, the HTTP cache could make an offline test pass.
		w.Header().Set("Cache-Control", "no-store")
		http.StripPrefix(path, http.FileServer(http.Dir(s.directory.Load().(string)))).ServeHTTP(w, r)
	}))
	t.Cleanup(func() { httpServer.CloseClientConnections(); httpServer.Close() })
	s.Origin, s.URL = httpServer.URL, httpServer.URL+path
	return s
}

// SetDirectory replaces the directory that is served.
func (s *Server) SetDirectory(directory string) { s.directory.Store(directory) }
