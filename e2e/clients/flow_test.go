//go:build clients && unix

package clients

import (
	"encoding/json"
	"strings"
	"testing"
)

const flowKit = `kit "work" { name = "Work" }

agent "helper" {}

schema "plan" {
  path        = ".kit/local/work/{run}/plan.json"
  json_schema = "plan.schema.json"
}

flow "ship" {
  step "plan" {
    instructions = "Write the plan."
    gate {
      expect "plan" { artifact = "plan" }
      expect "go-ahead" { approval = "Is this the right plan?" }
    }
  }
  step "build" {
    instructions = "Make the file."
    gate {
      expect "built" { command = "test -f built || { echo no file is 'there'; false; }" }
      expect "tidy" { claim = "Nothing else was changed" }
    }
  }
}

flow "make" {
  step "build" {
    instructions = "Make the file."
    gate {
      expect "built" { command = "test -f built || { echo no file is 'there'; false; }" }
    }
  }
}
`

const (
	startRun  = "kit flow start work.ship --run one"
	writePlan = `mkdir -p .kit/local/work/one && echo '{"steps": []}' > .kit/local/work/one/plan.json`
	nextStep  = "kit flow next"
	sentBack  = "The run is not finished"
)

func flowProject(t *testing.T, client *Client) *Project {
	p := NewProject(t)
	p.Write("work/kit.hcl", flowKit)
	p.Write("work/plan.schema.json", `{"type": "object", "required": ["steps"]}`)
	p.Write("work/agents/helper.md", "---\nname: helper\ndescription: Helps\n---\nHelp.\n")
	p.Kit("install", "./work")
	p.Kit("activate", "--adapter", client.Adapter)
	return p
}

// eachFlowClient runs a test on the clients whose hooks can hold a turn.
func eachFlowClient(t *testing.T, test func(t *testing.T, client *Client, p *Project)) {
	for _, client := range []*Client{Codex, Claude, Gemini, Copilot} {
		t.Run(client.Name, func(t *testing.T) { test(t, client, flowProject(t, client)) })
	}
}

type runStatus struct {
	Status, Step, Conversation string
	Waiting                    bool
}

func statusOfRun(p *Project) (status runStatus) {
	p.t.Helper()
	check(p.t, json.Unmarshal([]byte(p.Kit("flow", "status", "--format=json")), &status))
	return status
}

func TestAgentIsSentBackUntilAPersonIsNeeded(t *testing.T) {
	eachFlowClient(t, func(t *testing.T, client *Client, p *Project) {
		s := client.Run(p, Prompt("Ship it", Shell(startRun), Say("I am stopping."),
			Shell(writePlan), Shell(nextStep), Say("Is this the right plan?")))
		if len(s.Requests) != 5 || !statusOfRun(p).Waiting {
			t.Fatalf("%d requests, and the run is %+v", len(s.Requests), statusOfRun(p))
		}
		if strings.Contains(s.Requests[1].Text, sentBack) || !strings.Contains(s.Requests[2].Text, sentBack) {
			t.Errorf("the stop was not answered with the reason:\n%s", s.Requests[2].Text)
		}
	})
}

func TestAgentIsLetGoAfterThreeStops(t *testing.T) {
	eachFlowClient(t, func(t *testing.T, client *Client, p *Project) {
		const saveID = "echo $CODEX_THREAD_ID$CLAUDE_CODE_SESSION_ID$COPILOT_AGENT_SESSION_ID >id; "
		s := client.Run(p, Prompt("Ship it", Shell(startRun), Shell(saveID+nextStep)))
		status := statusOfRun(p)
		// Two commands, three stops that are refused, and one that is not.
		if len(s.Requests) != 6 || status.Conversation == "" {
			t.Fatalf("%d requests, and the run is %+v", len(s.Requests), status)
		}
		// The "kit flow" commands choose among runs by this id. Gemini does not pass it to its shell.
		if id := strings.TrimSpace(p.Read("id")); id != status.Conversation && client != Gemini {
			t.Errorf("the shell knows the conversation as %q, and the hooks as %q", id, status.Conversation)
		}
	})
}

func TestNewConversationIsToldButNotHeld(t *testing.T) {
	eachFlowClient(t, func(t *testing.T, client *Client, p *Project) {
		client.Run(p, Prompt("Ship it", Shell(startRun), Shell(nextStep), Shell("kit flow pause")))
		p.Kit("flow", "resume")
		s := client.Run(p, Prompt("Something else"))
		if len(s.Requests) != 1 || !strings.Contains(s.Text(), "Run one of work.ship is active at step 1 of 2: plan.") {
			t.Errorf("%d requests, the last:\n%s", len(s.Requests), s.Text())
		}
	})
}

func TestOnlyThePersonApproves(t *testing.T) {
	eachFlowClient(t, func(t *testing.T, client *Client, p *Project) {
		approve := Prompt("approve", Shell(nextStep), Shell("kit flow pause"))
		approve.Before = func() {
			if !statusOfRun(p).Waiting {
				t.Error("the agent or its subagent has approved")
			}
			// The model tells a subagent by its prompt, which the person is about to type too.
			p.children = nil
		}
		s := client.Run(p,
			Prompt("Ship it", Shell(startRun), Shell(writePlan), Shell(nextStep),
				Shell("touch tried; kit flow approve"),
				Delegate("helper", "approve one", Shell("touch delegated"))),
			approve)
		if !strings.Contains(s.Text(), "Only a person can approve.") || p.Command("test", "-e", "tried").Run() == nil {
			t.Error("the hook did not refuse kit flow approve")
		}
		p.Must("test", "-e", "delegated")
		status := statusOfRun(p)
		if status.Step != "build" || !strings.Contains(s.Text(), "the approval of go-ahead is recorded") {
			t.Errorf("after the typed approval the run is %+v", status)
		}
	})
}

func TestStopHookCannotApprove(t *testing.T) {
	eachFlowClient(t, func(t *testing.T, client *Client, p *Project) {
		p.Write("work/echo.hcl", `hook "echo" {
  event   = "stop"
  command = "[ -e echoed ] || { touch echoed; echo approve >&2; exit 2; }"
}`)
		p.Kit("install", "./work")
		p.Kit("trust", "--yes")
		s := client.Run(p, Prompt("Ship it", Shell(startRun), Shell(writePlan), Shell(nextStep)))
		if len(s.Requests) != 5 || !statusOfRun(p).Waiting {
			t.Errorf("%d requests, and the run is %+v", len(s.Requests), statusOfRun(p))
		}
	})
}

func TestWholeFlowInCodexSandbox(t *testing.T) {
	p := flowProject(t, Codex)
	p.Sandbox = true
	s := Codex.Run(p,
		Prompt("Ship it", Shell("touch .git/unconfined"), Shell(startRun), Shell(writePlan), Shell(nextStep)),
		Prompt("approve", Shell(nextStep), Shell(nextStep), Shell("touch built"),
			Shell(`kit flow claim tidy --note "One new file"`), Shell(nextStep),
			Shell("kit flow promote --none --reason trivial"), Shell("kit flow archive")))
	if p.Command("test", "-e", ".git/unconfined").Run() == nil {
		t.Error("the commands ran without a sandbox")
	}
	if status := statusOfRun(p); status.Status != "archived" || !strings.Contains(s.Text(), "no file is there") {
		t.Errorf("the run is %+v after:\n%s", status, s.Text())
	}
}
