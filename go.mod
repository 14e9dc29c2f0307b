module pare

go 1.27

require (
	github.com/blevesearch/snowballstem v0.9.0
	github.com/chromedp/cdproto v0.162.8
	github.com/chromedp/chromedp v0.25.0
	github.com/hack-pad/go-indexeddb v0.3.2
	github.com/xuri/excelize/v2 v2.11.1
	github.com/yuin/goldmark/v2 v2.2.1
	golang.org/x/text v0.45.0
	gonum.org/v1/gonum v0.18.0
	maragu.dev/gomponents v1.4.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/hack-pad/safejs v0.1.0 // indirect
	github.com/richardlehane/mscfb v1.0.10 // indirect
	github.com/richardlehane/msoleps v1.0.6 // indirect
	github.com/tiendc/go-deepcopy v1.7.2 // indirect
	github.com/xuri/efp v0.0.3-0.20260924042702-217b81952dec // indirect
	github.com/xuri/nfp v0.0.2-0.20250530014748-2ddeb826f9a9 // indirect
	golang.org/x/crypto v0.62.0 // indirect
	golang.org/x/net v0.65.0 // indirect
)

ignore ./site/node_modules
