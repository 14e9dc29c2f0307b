package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"pare/core/bench"
	harness "pare/site/browser"
)

// browser is a Chromium tab that runs page.ts.
type browser struct {
	tab      context.Context
	version  string
	closeTab func()
}

func openBrowser(ctx context.Context, directory string) (*browser, error) {
	tab, stop, err := harness.LaunchBrowser()
	if err != nil {
		return nil, err
	}
	stopBrowser := sync.OnceFunc(stop)
	files := http.FileServer(http.Dir(directory))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A cross-origin isolated page has a higher-resolution timer.
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		w.Header().Set("Cache-Control", "no-store")
		files.ServeHTTP(w, r)
	}))
	b := &browser{tab: tab, closeTab: func() { stopBrowser(); server.Close() }}
	context.AfterFunc(ctx, stopBrowser)
	err = chromedp.Do(tab, chromedp.Navigate(server.URL))
	if err == nil {
		b.version, err = chromedp.Run(tab, chromedp.Evaluate[string](`"Chromium " + navigator.userAgent.match(/Chrome\/(\d+)/)[1]`))
	}
	if err != nil {
		b.closeTab()
		return nil, fmt.Errorf("opening the benchmark's page: %w", err)
	}
	return b, nil
}

// newWorkerExecutor returns an executor that sends requests to a worker running script.
func (b *browser) newWorkerExecutor(script string) executor {
	return func(_ context.Context, r request, timeout time.Duration) (measurement bench.Measurement) {
		arguments, err := json.Marshal([]any{script, r, timeout.Seconds(), timeoutMessage})
		if err == nil {
			measurement, err = chromedp.Run(b.tab, chromedp.Evaluate[bench.Measurement](fmt.Sprintf("executeRequest(...%s)", arguments), chromedp.EvalAwaitPromise))
		}
		if err != nil {
			measurement.Error = err.Error()
		}
		return measurement
	}
}
