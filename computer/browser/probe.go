package browser

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"
)

// What the page script cannot see for itself costs a round trip a node, so these bound it.
const (
	mostProbes = 300
	// largestListened is the most elements a page may have for its listeners to be listed.
	largestListened = 5000
)

// probe hands the page script closed shadow roots and, if asked, elements with
// click listeners. It reports whether it found any that are new.
func (w *world) probe(ctx context.Context, listeners bool) (bool, error) {
	var nodes []cdp.BackendNodeID
	for _, sealed := range w.header.Sealed {
		local := strconv.Itoa(sealed)
		if w.probed[local] {
			continue
		}
		if len(w.probed) >= mostProbes*10 {
			w.header.Unread = append(w.header.Unread, "components that may hide their contents")
			break
		}
		w.probed[local] = true
		host, err := w.describe(ctx, local)
		if err != nil {
			return false, err
		}
		for _, root := range host.ShadowRoots {
			nodes = append(nodes, root.BackendNodeID)
		}
	}
	if listeners && w.listened != w.header.Serial && w.header.Size <= largestListened {
		w.listened = w.header.Serial
		found, err := w.clickListeners(ctx)
		if err != nil {
			return false, err
		}
		nodes = append(nodes, found...)
	}
	if len(nodes) == 0 {
		return false, nil
	}
	return true, w.adopt(ctx, nodes)
}

// describe returns what the browser knows about an element.
func (w *world) describe(ctx context.Context, local string) (*cdp.Node, error) {
	defer w.releaseNodes()
	object, err := w.node(ctx, local)
	if err != nil {
		return nil, err
	}
	var described dom.DescribeNodeResult
	err = w.tab.await(ctx, &described, send(w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object, Depth: new(int64(0))}))
	return described.Node, err
}

// clickListeners returns the nodes, not seen before, that listen for a press.
func (w *world) clickListeners(ctx context.Context) ([]cdp.BackendNodeID, error) {
	root, err := w.describe(ctx, "document")
	if err != nil {
		return nil, err
	}
	// Asked about the isolated world's document, Chromium mixes up the two worlds' objects and later crashes.
	// Outside any object group, it leaves each listener's source out of its reply.
	var document dom.ResolveNodeResult
	if err := w.tab.await(ctx, &document, send(w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: root.BackendNodeID})); err != nil {
		return nil, err
	}
	defer send(w.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: document.Object.ObjectID})
	var found domdebugger.GetEventListenersResult
	everywhere := domdebugger.GetEventListenersParams{ObjectID: document.Object.ObjectID, Depth: new(int64(-1))}
	if err := w.tab.await(ctx, &found, send(w.session, domdebugger.GetEventListeners, everywhere)); err != nil {
		return nil, err
	}
	var nodes []cdp.BackendNodeID
	for _, listener := range found.Listeners {
		key := "listener " + strconv.Itoa(int(listener.BackendNodeID))
		if slices.Contains([]string{"click", "dblclick", "mousedown", "pointerdown", "contextmenu"}, listener.Type) && !w.probed[key] && len(nodes) < mostProbes {
			w.probed[key] = true
			nodes = append(nodes, listener.BackendNodeID)
		}
	}
	return nodes, nil
}

// adopt passes nodes to the page script.
func (w *world) adopt(ctx context.Context, nodes []cdp.BackendNodeID) error {
	defer w.releaseNodes()
	w.readAhead = time.Time{}
	resolving := make([]*pending, len(nodes))
	for i, node := range nodes {
		resolving[i] = send(w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.number, ObjectGroup: worldName})
	}
	var arguments []*runtime.CallArgument
	for _, command := range resolving {
		var resolved dom.ResolveNodeResult
		if w.tab.await(ctx, &resolved, command) == nil && resolved.Object.ObjectID != "" {
			arguments = append(arguments, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
		}
	}
	_, err := w.finish(ctx, send(w.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "(...nodes) => errand.adopt(...nodes)", UniqueContextID: w.context, Arguments: arguments,
	}))
	return err
}
