package manifest

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
)

// Server is an MCP server. An expression that is not set is nil.
type Server struct {
	Name        string
	Description string
	// Transport is "stdio", "http" or "sse".
	Transport string
	// When leaves the server out if it is false.
	When                       hcl.Expression
	Command, Env, URL, Headers hcl.Expression
	// Dir is the folder in which a local server starts.
	Dir hcl.Expression
	// Tools, if set, lists the only tools that the model may use, and DeniedTools those that it may not.
	Tools, DeniedTools []string
	// Settings holds further keys for single clients, by the adapter's name.
	Settings hcl.Expression
	At       diag.Position
}

func (d *decoder) server(block *hcl.Block) {
	s := Server{Transport: "stdio"}
	s.Name, s.At = d.name(block)
	body := d.Body(block.Body, []string{
		"description", "when", "command", "env", "dir", "url", "headers", "transport", "tools", "denied_tools",
		"settings",
	})
	body.Get("description", &s.Description)
	s.When = body.Expr("when")
	s.Command, s.Env = body.Expr("command"), body.Expr("env")
	s.URL, s.Headers = body.Expr("url"), body.Expr("headers")
	s.Dir, s.Settings = body.Expr("dir"), body.Expr("settings")
	d.serverTools(body, &s)
	if (s.Command == nil) == (s.URL == nil) {
		d.Diags.Add(diag.Errorf("mcp %q needs either a command or a url", s.Name).At(s.At).
			WithFix("Set exactly one of them."))
		return
	}
	kind, misplaced := "command", []string{"headers", "transport"}
	if s.URL != nil {
		kind, misplaced = "url", []string{"env", "dir"}
		s.Transport = "http"
		if body.Get("transport", &s.Transport) && s.Transport != "http" && s.Transport != "sse" {
			d.Diags.Add(diag.Errorf("there is no transport %q", s.Transport).At(body.At("transport")).
				Suggest(s.Transport, []string{"http", "sse"}))
		}
	}
	for _, name := range misplaced {
		if body.Expr(name) != nil {
			d.Diags.Add(diag.Errorf("a server with a %s takes no %s", kind, name).At(body.At(name)).
				WithFix("Remove this line."))
		}
	}
	d.m.Servers = append(d.m.Servers, s)
}

func (d *decoder) serverTools(body hcldoc.Body, s *Server) {
	body.Get("denied_tools", &s.DeniedTools)
	isLimited := body.Get("tools", &s.Tools)
	isAllowed := func(tool string) bool { return !slices.Contains(s.DeniedTools, tool) }
	// Some clients take an empty list for all tools.
	if isLimited && !slices.ContainsFunc(s.Tools, isAllowed) {
		d.Diags.Add(diag.Errorf("mcp %q is left with no tool", s.Name).At(body.At("tools")).
			WithFix("Name a tool, or switch the server off with when = false."))
	}
	if len(s.DeniedTools) == 0 {
		s.DeniedTools = nil
	}
}

func (m *Manifest) declaredServers() (declared []Declaration) {
	for _, s := range m.Servers {
		declared = append(declared, Declaration{Name: s.Name, Description: s.Description})
	}
	return declared
}
