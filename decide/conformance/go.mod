module github.com/errand/errand/decide/conformance

go 1.26.8

replace github.com/errand/errand => ../..

require (
	github.com/openai/openai-go/v3 v3.105.0
	github.com/errand/errand v0.0.0-00010101000000-000000000000
)

require (
	github.com/coder/websocket v1.8.15 // indirect
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/tidwall/gjson v1.20.1 // indirect
	github.com/tidwall/match v1.2.0 // indirect
	github.com/tidwall/pretty v1.2.1 // indirect
	github.com/tidwall/sjson v1.2.5 // indirect
	golang.org/x/text v0.45.0 // indirect
)
