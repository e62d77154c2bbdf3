package manifest

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/paths"
)

// Expect is an expectation as it is written.
type Expect struct {
	Name        string
	Description string
	Kind        flow.Kind
	// Value is the command, the question or the claim.
	Value  hcl.Expression
	Schema Mention
	// Commands names commands, and Within files, in the kit's runtime files.
	Commands, Within                 *Query
	MinFiles, MaxFiles, MaxLines     hcl.Expression
	When, Required, Timeout, Results hcl.Expression
	Watch, Except                    []string
	Fails, Lasting, CoversTree       bool
	Tests                            *bool
	OnFail                           string
	At, OnFailAt                     diag.Position
}

// Query is an expression that a gate evaluates, with its text.
type Query struct {
	hcl.Expression
	Text string
}

// The names by which an expression reads what only a run knows.
const (
	InputName = "input"
	EachName  = "each"
	RunName   = "run"
)

// Reads reports whether an expression reads one of some names.
func Reads(expr hcl.Expression, names ...string) bool {
	return slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool {
		return slices.Contains(names, t.RootName())
	})
}

// mayBeLate returns an expression that reads what only a run knows as a [*Query], and any other as it is.
func (d *decoder) mayBeLate(expr hcl.Expression) hcl.Expression {
	if expr != nil && Reads(expr, InputName, EachName, RunName) {
		return d.query(expr)
	}
	return expr
}

// commandsKey is the attribute for the commands that a runtime file names.
const commandsKey = "commands"

// settingsOf lists the attributes that an expectation may have, by the one that says what it is.
func settingsOf(evidence string) []string {
	switch evidence {
	case string(flow.Command):
		return []string{"lasting", "timeout", "watch", "fails", "on_fail", "tests", "results"}
	case commandsKey:
		return []string{"lasting", "timeout", "watch", "on_fail"}
	case string(flow.Artifact):
		return []string{"lasting", "covers"}
	case string(flow.ChangedFiles):
		return []string{"lasting", "on_fail"}
	case string(flow.Approval):
		return []string{"covers"}
	}
	return nil
}

func (d *decoder) expect(block *hcl.Block) (e Expect, valid bool) {
	e.Name, e.At = d.name(block)
	evidence := []string{"command", commandsKey, "artifact", "approval", "claim"}
	settings := append(settingsOf(string(flow.Command)), "covers")
	body := d.Body(block.Body, slices.Concat(evidence, settings, []string{"description", "required", "when"}),
		hcl.BlockHeaderSchema{Type: string(flow.ChangedFiles)})
	given := slices.DeleteFunc(evidence, func(name string) bool { return body.Expr(name) == nil })
	for _, inner := range body.Blocks {
		given = append(given, inner.Type)
	}
	if len(given) != 1 {
		d.Diags.Add(diag.Errorf("expect %q needs one kind of evidence", e.Name).At(e.At).
			WithFix("Set exactly one of command, commands, artifact, approval and claim, or add a changes block."))
		return e, false
	}
	for _, name := range settings {
		if body.Expr(name) != nil && !slices.Contains(settingsOf(given[0]), name) {
			d.Diags.Add(diag.Errorf("%s does not apply to this %s", name, given[0]).At(body.At(name)).
				WithFix("Remove this line."))
		}
	}
	e.Kind, e.Value = flow.Kind(given[0]), d.mayBeLate(body.Expr(given[0]))
	switch given[0] {
	case commandsKey:
		e.Kind, e.Commands = flow.Command, d.query(body.Expr(commandsKey))
	case string(flow.ChangedFiles):
		d.changes(body.Blocks[0], &e)
	}
	e.Schema = d.mention(body, "artifact")
	body.Get("description", &e.Description)
	e.Required = d.mayBeLate(body.Expr("required"))
	e.When = body.Expr("when")
	if e.When != nil && Reads(e.When, InputName, EachName, RunName, "docs", "all") {
		e.When = d.query(e.When)
	}
	d.commandSettings(body, &e)
	d.covers(body, &e)
	e.Lasting = e.Kind != flow.Approval && e.Kind != flow.Claim && !e.Fails
	if body.Get("lasting", &e.Lasting) && e.Lasting && e.Fails {
		d.Diags.Add(diag.Errorf("a command that must fail cannot be lasting").At(body.At("lasting")).
			WithFix("Remove this line."))
	}
	return e, true
}

func (d *decoder) query(expr hcl.Expression) *Query {
	if expr == nil {
		return nil
	}
	return &Query{expr, strings.ReplaceAll(d.Source(expr), "\r\n", "\n")}
}

func (d *decoder) changes(block *hcl.Block, e *Expect) {
	body := d.Body(block.Body, []string{"within", "min_files", "max_files", "max_lines", "except"})
	e.Except = d.workspaceGlobs(body, "except")
	e.Within, e.MaxLines = d.query(body.Expr("within")), d.mayBeLate(body.Expr("max_lines"))
	e.MinFiles, e.MaxFiles = d.mayBeLate(body.Expr("min_files")), d.mayBeLate(body.Expr("max_files"))
	if len(body.Attributes) == 0 || slices.Equal(body.Names(), []string{"except"}) {
		d.Diags.Add(diag.Errorf("this block sets no bound").At(diag.Range(block.DefRange)).
			WithFix("Set within, min_files, max_files or max_lines."))
	}
}

func (d *decoder) covers(body hcldoc.Body, e *Expect) {
	var covers string
	e.CoversTree = body.Get("covers", &covers)
	if e.CoversTree && covers != "tree" {
		d.Diags.Add(diag.Errorf("nothing can cover %q", covers).At(body.At("covers")).WithFix(`Write covers = "tree".`))
	}
}

func (d *decoder) commandSettings(body hcldoc.Body, e *Expect) {
	body.Get("fails", &e.Fails)
	body.Get("on_fail", &e.OnFail)
	e.OnFailAt = body.At("on_fail")
	e.Timeout, e.Results = d.mayBeLate(body.Expr("timeout")), d.mayBeLate(body.Expr("results"))
	var runsTests bool
	if body.Get("tests", &runsTests) {
		e.Tests = &runsTests
	}
	e.Watch = d.workspaceGlobs(body, "watch")
}

func (d *decoder) workspaceGlobs(body hcldoc.Body, attribute string) (globs []string) {
	for _, written := range d.globs(body, attribute) {
		glob, faults := WorkspaceGlob(written, body.At(attribute))
		d.Diags.Add(faults...)
		globs = append(globs, glob)
	}
	return globs
}

// WorkspaceGlob returns a glob in its plain spelling, and refuses one that leaves the workspace.
func WorkspaceGlob(written string, at diag.Position) (string, diag.List) {
	glob := strings.TrimSuffix(strings.TrimPrefix(written, "./"), "/")
	if paths.Confined(strings.ReplaceAll(glob, `\`, "")) != nil {
		return glob, diag.List{diag.Errorf("%q is not a glob within the workspace", glob).At(at).
			WithFix(`Give it from the root of the workspace: "src/**".`)}
	}
	return glob, nil
}
