package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kit/kit/core/host"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

const (
	sampleCommand = "echo sample"
	reason        = "Not \"now\":\nC:\\new é"
)

// referenceSample is what the reference client sends before it runs sampleCommand.
func referenceSample() string {
	return `{"hook_event_name":"` + clients.Reference().Hooks.Event(sdk.PreTool) + `","session_id":"s1",` +
		`"cwd":"/project","tool_name":"Bash","tool_input":{"command":"` + sampleCommand + `"}}`
}

func (s *suite) hooks() {
	sample := sdktest.Sample(sdk.ScopeProject)
	result, _ := s.project(sample)
	if !s.adapter.Can(host.Hooks) {
		for _, text := range sdktest.Tree(result) {
			if strings.Contains(text, sdk.BareHookCommand(sdk.PreTool, s.adapter.Description.Name, sdk.ScopeProject)) {
				s.fail("the output runs `kit hook`, and the adapter does not declare the capability %q", host.Hooks)
			}
		}
		s.skip(`it does not declare the capability "hooks"`)
		return
	}
	call, ok := s.decodeSample()
	if !ok {
		return
	}
	s.rewrites(call)
	for _, event := range s.events() {
		call.Event = event
		allowed := s.encode(call, sdk.Verdict{})
		blocked := s.encode(call, sdk.Verdict{Block: true, Reason: reason})
		s.encode(call, sdk.Verdict{Context: reason, Notice: reason})
		// Where the handler is reported lost, in whole or in part, the client may be unable to block.
		isCarried := func(hook sdk.Hook) bool { return hook.Event == event && !lost(result, hook.Item) }
		if !slices.ContainsFunc(sample.Hooks, isCarried) {
			continue
		}
		if bytes.Equal(allowed, blocked) || !hasText(blocked, reason) {
			s.fail("a verdict that blocks %s does not reach the client with its reason: %q", event, blocked)
		}
		if event != sdk.PreTool {
			continue
		}
		asked := s.encode(call, sdk.Verdict{Ask: true, Reason: reason})
		if bytes.Equal(allowed, asked) {
			s.fail("a verdict that asks the person lets the tool call through")
		}
	}
	s.survivesBadInput()
}

// events lists the events that the adapter can be asked about.
func (s *suite) events() []sdk.Event {
	return append(sdk.BasicEvents(), s.adapter.Description.HookEvents...)
}

// rewrites checks an adapter that says that it can change a call.
func (s *suite) rewrites(call sdk.HookCall) {
	if !call.Rewritable {
		return
	}
	output := s.encode(call, sdk.Verdict{UpdatedInput: `{"command":"echo changed"}`})
	if !hasText(output, "echo changed") {
		s.fail("the call is decoded as rewritable, and a changed input does not reach the client: %q", output)
	}
}

func lost(result *sdk.Result, item sdk.Item) bool {
	return slices.ContainsFunc(result.Losses, func(loss sdk.Loss) bool { return loss.Item == item.ID() })
}

func (s *suite) decodeSample() (sdk.HookCall, bool) {
	own := s.adapter.Description.HookSample
	call, err := s.decode(sdk.PreTool, cmp.Or(own, referenceSample()))
	if err != nil {
		s.failWith(err)
		return call, false
	}
	var input struct{ Command string }
	_ = json.Unmarshal(call.ToolInput, &input)
	if call.Skip || call.Event != sdk.PreTool || call.Tool != "Bash" || input.Command != sampleCommand {
		s.fail("the hook sample is decoded as event %q, tool %q, command %q and skip %t; "+
			"wanted are %q, \"Bash\", %q and false",
			call.Event, call.Tool, input.Command, call.Skip, sdk.PreTool, sampleCommand)
		if own == "" {
			s.fail("the sample was in Claude Code's form: " +
				"if the client has another, give it as the description's HookSample")
		}
	}
	return call, true
}

func (s *suite) decode(event sdk.Event, payload string) (sdk.HookCall, error) {
	return s.adapter.DecodeHook(s.ctx, sdk.HookInput{Event: event, Scope: sdk.ScopeProject, Payload: []byte(payload)})
}

func (s *suite) encode(call sdk.HookCall, verdict sdk.Verdict) []byte {
	output, err := s.adapter.EncodeVerdict(s.ctx, call, verdict)
	if err != nil {
		s.failWith(err)
	} else if len(output) > 0 && !json.Valid(output) {
		s.fail("a verdict on %s is not JSON: %q", call.Event, output)
	}
	return output
}

// hasText reports whether the JSON holds the text in one of its strings, however that is escaped.
func hasText(data []byte, text string) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	for {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if value, ok := token.(string); ok && strings.Contains(value, text) {
			return true
		}
	}
}

// survivesBadInput accepts an error or an answer, but no panic and no crash.
func (s *suite) survivesBadInput() {
	for _, payload := range []string{"", "null", "{}", "[1]", "\xff{", `{"tool_name":"Edit","tool_input":7}`} {
		for _, event := range s.events() {
			_, err := s.decode(event, payload)
			if err != nil && strings.Contains(err.Error(), ": panic: ") {
				s.fail("on the hook input %q:", payload)
				s.failWith(err)
				return
			}
		}
	}
	s.decodeSample()
}

func (s *suite) doctor() {
	if !s.adapter.Can(host.Doctor) {
		s.skip(`it does not declare the capability "doctor"`)
		return
	}
	for _, scope := range s.scopes() {
		// The examined files are first missing, and then damaged.
		for _, damage := range []string{"", "\xff{ = ["} {
			findings, err := s.adapter.Diagnose(s.ctx, s.exam(scope, damage))
			if err != nil {
				s.failWith(err)
			}
			for _, finding := range findings {
				if finding.Problem == "" || finding.Fix == "" {
					s.fail("a finding does not give both the problem and its fix: %q, %q", finding.Problem, finding.Fix)
				}
			}
		}
	}
}

func (s *suite) exam(scope sdk.Scope, text string) *sdk.Exam {
	exam := &sdk.Exam{
		Request: *s.arranged(sdktest.Sample(scope)), Workspace: "/project", StartDir: "/project",
		Roots: map[string]string{}, Project: map[string]string{}, User: map[string]string{},
	}
	for _, root := range s.adapter.Description.Roots {
		exam.Roots[root.Name] = "/home/user/" + root.Home
	}
	for _, query := range s.adapter.Examines {
		switch {
		case text == "":
		case query.Scope == sdk.ScopeUser:
			exam.User[query.Path] = text
		default:
			exam.Project[query.Path] = text
		}
	}
	return exam
}
