TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/errand-tools
LINTER := $(TOOLS)/golangci-lint-2.15.0/golangci-lint
PEER := $(TOOLS)/agent-browser-0.41.2/node_modules/agent-browser/bin/agent-browser-linux-x64
DESKTOP := xvfb xauth dbus dbus-daemon libglib2.0-bin openbox at-spi2-core fonts-dejavu-core python3-gi gir1.2-gtk-3.0 gir1.2-gtk-4.0 python3-pyqt5 zenity
BATCHES := postgresql python3-django
PLAYWRIGHT := $(TOOLS)/playwright-1.65.2-mcp-0.0.83

.PHONY: build demo test lint train bench bench-desktop miniwob llama browser

build:
	CGO_ENABLED=0 go build -trimpath -o bin/errand ./cmd/errand

browser:
	@scripts/need chromium

demo: browser
	go run ./examples/demo

test: browser node_modules $(TOOLS)/cua/ready $(TOOLS)/mcp/ready
	@scripts/need gcc libc6-dev $(DESKTOP) gnome-keyring dbus-bin $(BATCHES)
	go test -race -p 2 -timeout 12m ./...
	go -C decide/conformance test ./...

lint: $(LINTER) node_modules
	$(LINTER) run
	npm run --silent lint
	GOOS=darwin go vet ./cmd/errand
	GOOS=windows go vet ./cmd/errand

train:
	go run ./training/train

bench: build browser $(PEER) $(PLAYWRIGHT)
	go run ./bench/browser -agent-browser $(PEER) -playwright $(PLAYWRIGHT) $(BENCH)
	go test -run '^$$' -bench . ./decide/builtin ./internal/store

bench-desktop: $(TOOLS)/cua/ready
	@scripts/need $(DESKTOP) mousepad gnome-calculator featherpad geany
	go run ./bench/desktop

.PHONY: bench-batch bench-memory bench-fleet kills

bench-batch: build browser $(PLAYWRIGHT)
	go run ./bench/batch -peer $(PLAYWRIGHT) speed

bench-memory: build browser
	go run ./bench/batch -rows 10000 -at 4 own-memory
	go run ./bench/batch -form least -rows 10000 -at 2 memory

bench-fleet:
	@scripts/need postgresql
	go run ./bench/batch -rows 2000 -at 10 fleet
	go run ./bench/batch -rows 1000 -row-time 1s -at 100 fleet

kills: browser
	@scripts/need $(BATCHES)
	go test ./e2e/batch -v -run Killed -timeout 1h -rows 1000 -kills 20

$(PLAYWRIGHT):
	@scripts/need npm
	npm install --silent --ignore-scripts --prefix $@ playwright-core@1.65.2 @playwright/mcp@0.0.83

miniwob: browser
	bench/miniwob/run

llama:
	decide/models/try-llama

.PHONY: docs faults soak fuzz vulncheck release check-install

docs:
	go run ./internal/tools/reference

faults: browser
	go test ./e2e/faults -v -skip Soak -timeout 1h -full

soak: browser
	go test ./e2e/faults -v -run Soak -timeout 1h -runs 5000

fuzz:
	scripts/fuzz

# This needs the network, for the database.
vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 ./...

GORELEASER ?= go run github.com/goreleaser/goreleaser/v2@v2.17.0

release:
	$(GORELEASER) release --snapshot --clean

# This installs the package from `make release`, and removes it again.
check-install: browser
	@scripts/need chromium-sandbox python3
	scripts/check-install dist/errand_*_$$(dpkg --print-architecture).deb

node_modules: package.json package-lock.json
	@scripts/need npm
	npm ci --silent --no-audit --no-fund
	@touch $@

$(TOOLS)/mcp/ready:
	@scripts/need python3-venv
	python3 -m venv $(dir $@) && $(dir $@)bin/pip install --quiet mcp==2.4.1 && touch $@

$(TOOLS)/cua/ready:
	@scripts/need python3-venv
	python3 -m venv $(dir $@) && $(dir $@)bin/pip install --quiet cua-driver==0.37.0 && touch $@

$(LINTER):
	GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

$(PEER):
	@scripts/need npm
	npm install --silent --ignore-scripts --prefix $(TOOLS)/agent-browser-0.41.2 agent-browser@0.41.2
	chmod +x $@
