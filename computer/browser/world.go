package browser

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const worldName = "errand"

//go:embed page/*.js
var pageFiles embed.FS

// pageScript joins the modules into one script, each after those it imports.
var pageScript = sync.OnceValue(func() string {
	imports := regexp.MustCompile(`(?m)^import .* from '\./(.*)';$`)
	unneeded := regexp.MustCompile(`(?m)^import .*$|^export |^\s*(//|/\*\*.*\*/$|/\*\*$|\*).*$|^ +`)
	var script strings.Builder
	added := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if added[name] {
			return
		}
		added[name] = true
		source, _ := pageFiles.ReadFile("page/" + name) // The type check has found every import.
		for _, match := range imports.FindAllSubmatch(source, -1) {
			add(string(match[1]))
		}
		script.Write(unneeded.ReplaceAll(source, nil))
	}
	add("api.js")
	return "(() => {'use strict';\n" + script.String() + "})()"
})

// world is the page script running in one document.
type world struct {
	tab     *tab
	session session
	context string
	number  runtime.ExecutionContextID
	// id prefixes the ids of the document's elements, so that none is ever reused.
	id string

	// Only the goroutine that uses the Browser touches these.
	header  header
	records []record
	// readAhead is when they came with the last call, if they did.
	readAhead time.Time
	// parent and owner are the document and the element that hold a frame.
	parent *world
	owner  string
	frames map[string]cdp.FrameID
	probed map[string]bool
	// listened is the read at which click listeners were last looked for.
	listened int
}

func (t *tab) addWorld(s session, created *runtime.ExecutionContextDescription) {
	var about struct {
		FrameID cdp.FrameID `json:"frameId"`
	}
	if created == nil || created.Name != worldName || json.Unmarshal(created.AuxData, &about) != nil {
		return
	}
	p := t.browser.process
	p.documents++
	t.frames[about.FrameID] = true
	t.worlds[about.FrameID] = &world{
		tab: t, session: s, context: created.UniqueID, number: created.ID, id: "e" + strconv.Itoa(p.documents),
		frames: map[string]cdp.FrameID{}, probed: map[string]bool{},
	}
}

var errNoDocument = errors.New("the page has no document")

// world returns a frame's world, giving a new document up to limit to appear.
func (t *tab) world(ctx context.Context, frame cdp.FrameID, limit time.Duration) (*world, error) {
	var w *world
	deadline := time.Now().Add(limit)
	err := t.browser.process.until(ctx, func(now time.Time) (bool, time.Time) {
		w = t.worlds[frame]
		return w != nil || t.closed || t.crashed || t.dialog != nil || !now.Before(deadline), deadline
	})
	if err == nil && w == nil {
		err = errNoDocument
	} else if err == nil {
		err = t.awaitSetUp(ctx)
	}
	return w, err
}

// documentOf returns the id of the world that an element belongs to.
func documentOf(id string) string {
	document, _, _ := strings.Cut(id, ".")
	return document
}

// localID returns the number by which the page script knows an element.
func localID(id string) string {
	_, local, _ := strings.Cut(id, ".")
	return local
}

// start begins a call to a function of the page script. Arguments travel as JSON, so text stays text.
func (w *world) start(byValue bool, function string, args ...any) *pending {
	w.readAhead = time.Time{}
	encoded, _ := json.Marshal(append([]any{}, args...)) // Strings, numbers and booleans always encode.
	return send(w.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "errand." + function + "(..." + string(encoded) + ")", UniqueContextID: w.context,
		ReturnByValue: &byValue, AwaitPromise: new(true), ObjectGroup: worldName,
	})
}

func (w *world) finish(ctx context.Context, command *pending) (*runtime.RemoteObject, error) {
	var reply runtime.EvaluateResult
	if err := w.tab.await(ctx, &reply, command); err != nil {
		return nil, err
	}
	if thrown := reply.ExceptionDetails; thrown != nil {
		return nil, fmt.Errorf("the page script failed: %s", exceptionText(thrown))
	}
	return reply.Result, nil
}

// call runs a function of the page script and decodes what it returns into result, unless that is nil.
func (w *world) call(ctx context.Context, result any, function string, args ...any) error {
	value, err := w.finish(ctx, w.start(true, function, args...))
	if err != nil || result == nil {
		return err
	}
	return jsonv2.Unmarshal(value.Value, result, chromedp.DefaultUnmarshalOptions)
}

// node returns a handle to an element, valid until releaseNodes.
func (w *world) node(ctx context.Context, local string) (runtime.RemoteObjectID, error) {
	value, err := w.finish(ctx, w.start(false, "node", local))
	if err != nil {
		return "", err
	}
	if value.ObjectID == "" {
		return "", errNoDocument
	}
	return value.ObjectID, nil
}

func (w *world) releaseNodes() {
	send(w.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: worldName})
}

func exceptionText(thrown *runtime.ExceptionDetails) string {
	if thrown.Exception == nil {
		return thrown.Text
	}
	return cmp.Or(thrown.Exception.Description, string(thrown.Exception.Value), thrown.Text)
}
