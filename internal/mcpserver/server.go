// Package mcpserver offers the tool table over the Model Context Protocol.
package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/errand/errand"
	"github.com/errand/errand/internal/tools"
	"github.com/errand/errand/task"
)

// Options configure a server.
type Options struct {
	Version string
	// Elicit says that the client speaks for the person, so that their questions may be put to it.
	Elicit bool
	// Call, when set, runs each tool in place of Tool.Call.
	Call func(ctx context.Context, tool *tools.Tool, arguments []byte) (any, error)
}

type service struct {
	Options
	x      *errand.Executor
	rounds rounds
}

// New returns a server whose tools run on x.
func New(x *errand.Executor, options Options) *mcp.Server {
	s := &service{Options: options, x: x}
	if s.Call == nil {
		s.Call = func(ctx context.Context, tool *tools.Tool, arguments []byte) (any, error) {
			return tool.Call(ctx, x, arguments)
		}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "errand", Version: options.Version}, &mcp.ServerOptions{
		Instructions: tools.Guidance, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range tools.All() {
		// With no output schema, nothing can turn a finished action into an error.
		definition := &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema}
		if tool.ReadOnly {
			definition.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
		}
		server.AddTool(definition, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.handle(withProgress(ctx, request), request, call{tool, request.Params.Arguments})
		})
	}
	return server
}

// call is a tool with its arguments.
type call struct {
	tool      *tools.Tool
	arguments []byte
}

func (s *service) handle(ctx context.Context, request *mcp.CallToolRequest, c call) (*mcp.CallToolResult, error) {
	switch {
	case request.Params.RequestState != "":
		return s.nextRound(ctx, request)
	case !s.Elicit || !offersForms(request):
	case request.ProtocolVersion() >= sessionless:
		return s.askAfterwards(ctx, request, c)
	default:
		ctx = errand.WithAsker(ctx, askMeanwhile(ctx, request.Session))
	}
	return reply(s.Call(ctx, c.tool, c.arguments))
}

func withProgress(ctx context.Context, request *mcp.CallToolRequest) context.Context {
	token, steps := request.Params.GetProgressToken(), 0.0
	if token == nil {
		return ctx
	}
	// Progress must rise with each notification, also when subtasks run side by side.
	var inTurn sync.Mutex
	return errand.WithProgress(ctx, func(step task.StepResult) {
		inTurn.Lock()
		defer inTurn.Unlock()
		steps++
		// A client that has stopped listening is no reason to stop the run.
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: steps, Message: fmt.Sprintf("%s %s: %s", step.Op, step.Target, step.Effect),
		})
	})
}

func reply(result any, failure error) (*mcp.CallToolResult, error) {
	answer := new(mcp.CallToolResult)
	if failure != nil {
		answer.SetError(failure)
		return answer, nil //nolint:nilerr // A tool's error is a result, so that the model reads it.
	}
	if image, ok := result.(tools.Image); ok {
		// Some clients show only the structured result when there is one, which would hide the picture.
		answer.Content = []mcp.Content{&mcp.ImageContent{Data: image.PNG, MIMEType: "image/png"}}
		return answer, nil
	}
	data, err := json.Marshal(result)
	answer.Content, answer.StructuredContent = []mcp.Content{&mcp.TextContent{Text: string(data)}}, json.RawMessage(data)
	return answer, err
}
