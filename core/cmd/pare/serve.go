package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

func serveSite(ctx context.Context, in *invocation) error {
	port := in.flags.Int("port", 8080, "The port on localhost; 0 takes any free one. The default is 8080.")
	directories, err := in.parseFlags()
	if err != nil {
		return err
	}
	directory := append(directories, "dist")[0]
	if _, err := os.Stat(filepath.Join(directory, "index.html")); err != nil {
		return fmt.Errorf("%s holds no built site: run ./build.sh, or name the directory that it was unpacked to", directory)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("localhost:%d", *port))
	if err != nil {
		return fmt.Errorf("%w: choose another --port", err)
	}
	server := &http.Server{Handler: http.FileServer(http.Dir(directory)), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	fmt.Fprintf(in.stdout, "Pare is at http://localhost:%d/ (Ctrl-C stops it)\n", listener.Addr().(*net.TCPAddr).Port)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
