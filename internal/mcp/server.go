// Package mcp serves the engine to editors and agents, over the Model Context Protocol.
package mcp

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// Options shape a server.
type Options struct {
	Dir       string // as for easylink.Open
	Model     string // as in easylink.Options
	Version   string
	AllowLink bool // offer the tools that write to the work tree
}

const instructions = `Recovers the links between this repository's issues and commits.
"recorded" entries are facts from commit messages, the tracker or a person. "candidates" are guesses: never report one as a fact.
To settle the guesses, ask find or search for "evidence"; read_issue and read_commit give the rest. The fix is often among the first twenty even when the verdict is "none".
` + notice

// server holds the engine open between calls.
type server struct {
	*mcp.Server
	options Options
	slots   chan struct{} // one for each call at work, so that a burst of them waits and does not fill the memory

	mu     sync.Mutex
	engine *easylink.Repository
}

// Serve answers on out until in ends or the context does. Nothing else is written to out.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{
		Server:  mcp.NewServer(&mcp.Implementation{Name: "git-easylink", Version: options.Version}, &mcp.ServerOptions{Instructions: instructions}),
		options: options, slots: make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
	}
	s.addTools(ctx)
	defer s.close()
	if err := s.Run(ctx, streams{in, out}); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the session with the client ended: %w; this command is for an MCP client to start", err)
	}
	return nil
}

// open waits for the first call, since a client may start the server outside a repository and show no error of the start.
func (s *server) open(ctx context.Context) (_ *easylink.Repository, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.engine == nil {
		if s.engine, err = easylink.Open(ctx, s.options.Dir, easylink.Options{Model: s.options.Model, Notify: passOn}); err != nil {
			return nil, fmt.Errorf("%w. Start the server as: git -C REPOSITORY easylink mcp", err)
		}
	}
	return s.engine, nil
}

func (s *server) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.engine != nil {
		_ = s.engine.Close()
	}
}

// schemaOf gives each parameter one type. The SDK would let a list be null too, for which Gemini refuses the whole server.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // as the SDK does for a type that JSON cannot hold
	}
	for _, parameter := range schema.Properties {
		if types := parameter.Types; len(types) > 0 {
			parameter.Type, parameter.Types = types[len(types)-1], nil
		}
	}
	return schema
}

// addTool offers a call of the engine. The SDK checks the arguments against the schema of In.
// A call ends with the server's context as well as with its own.
func addTool[In any](serving context.Context, s *server, tool *mcp.Tool, ask func(context.Context, *easylink.Repository, In) (any, error)) {
	tool.InputSchema, tool.OutputSchema = schemaOf[In](), answerSchema
	mcp.AddTool(s.Server, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (result *mcp.CallToolResult, answer map[string]any, err error) {
		defer func() {
			if cause := recover(); cause != nil { // the SDK would let it end the session
				err = fmt.Errorf("git easylink failed, which is a bug: %v", cause)
			}
			if err != nil {
				err = fmt.Errorf("%s: %s", easylink.KindOf(err), term.Fit(term.Line(err.Error()), longestError))
			}
		}()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(serving, stop)()
		select {
		case s.slots <- struct{}{}:
			defer func() { <-s.slots }()
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
		engine, err := s.open(ctx)
		if err != nil {
			return nil, nil, err
		}
		ctx, heard := listen(ctx, request)
		document, err := ask(ctx, engine, in)
		if notes := heard.end(); err == nil {
			return pack(document, notes)
		}
		return nil, nil, err
	})
}
