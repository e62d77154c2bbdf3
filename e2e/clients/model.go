//go:build clients && unix

package clients

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Step is one reply of the model.
type Step struct {
	kind stepKind
	// text is the message, command, path or prompt.
	text  string
	agent string
	steps []Step
	tool  toolCall
	ready func() bool
}

type stepKind int

const (
	stepSay stepKind = iota
	stepShell
	stepRead
	stepWrite
	stepEdit
	stepSkill
	stepDelegate
	stepTool
	stepServerTool
)

type toolCall struct {
	name, namespace string
	input           object
}

// Say ends the turn with a message. If a stop hook keeps the turn going, the next step follows.
func Say(text string) Step { return Step{kind: stepSay, text: text} }

// Shell runs a command with the client's shell tool.
func Shell(command string) Step { return Step{kind: stepShell, text: command} }

// Read opens a file, by its absolute path, with the client's tool for that.
func Read(path string) Step { return Step{kind: stepRead, text: path} }

// Write creates a file that says "new", by its absolute path.
func Write(path string) Step { return Step{kind: stepWrite, text: path} }

// Edit replaces "old" with "new" in a file, by its absolute path.
func Edit(path string) Step { return Step{kind: stepEdit, text: path} }

// Skill loads a skill by its name.
func Skill(name string) Step { return Step{kind: stepSkill, text: name} }

// Once returns the step, which the model then holds back until something has happened.
func (s Step) Once(ready func() bool) Step {
	s.ready = ready
	return s
}

// patience is how long to wait for something that is due. Only a failing test waits that long.
const patience = 20 * time.Second

func waitUntil(ready func() bool) {
	for start := time.Now(); !ready() && time.Since(start) < patience; {
		time.Sleep(20 * time.Millisecond)
	}
}

// Delegate starts the named subagent with a prompt, and has it take steps before the caller
// goes on. The subagent's requests are recognised by the prompt, so the person's must not contain it.
func Delegate(agent, prompt string, steps ...Step) Step {
	return Step{kind: stepDelegate, agent: agent, text: prompt, steps: steps}
}

// Tool calls a tool by the client's own name for it.
func Tool(name string, input map[string]any) Step {
	return Step{kind: stepTool, tool: toolCall{name: name, input: input}}
}

// ServerTool calls a tool of an MCP server, by whichever name the client has offered it.
func ServerTool(name string) Step { return Step{kind: stepServerTool, text: name} }

// callOfServerTool finds a tool among those on offer. Codex offers it by its own name, after that of its server.
func callOfServerTool(name string, request Request) Step {
	call := toolCall{name: name, input: object{}}
	server := ""
	for _, tool := range request.AllTools() {
		switch {
		case tool == name:
			call.namespace = server
		case strings.HasSuffix(tool, name):
			call.name = tool
		case strings.HasPrefix(tool, "mcp__"):
			server = tool
		}
	}
	return Step{kind: stepTool, tool: call}
}

// Request is one request to the model.
type Request struct {
	// Client is the program that sent it, and Agent the subagent, if it was one.
	Client, Agent string
	// Text is every string in the request, unescaped, tool definitions and results included.
	Text string
	// Tools names the tools on offer.
	Tools []string
}

// AllTools adds to the tools on offer those that Claude Code only names, for the model to load when it needs them.
func (r Request) AllTools() []string { return append(captures(r.Text, `(?m)^(mcp__\w+)$`), r.Tools...) }

// reply is a step in a client's terms: a message, or a tool call with an id.
type reply struct {
	text, id string
	toolCall
}

// protocol is one vendor's API.
type protocol struct {
	// route ends the path of a conversation's requests. Any other request is answered with otherAnswer.
	route, otherAnswer string
	respond            func(w http.ResponseWriter, request object, r reply)
}

// model plays a script to whichever client asks.
type model struct {
	clients  []*Client
	mutex    sync.Mutex
	steps    []Step
	children []*child
	requests []Request
}

// child is a subagent that was started. Done is closed when it has had its last reply.
type child struct {
	Step
	done chan struct{}
	once sync.Once
}

// Script sets the model's next replies, for a client that something other than [Client.Run] starts.
func (m *model) Script(steps ...Step) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.steps = steps
}

// ScriptFor sets the replies to one of several conversations at once, which is told by a text in its prompt.
func (m *model) ScriptFor(prompt string, steps ...Step) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.children = append(m.children, &child{Step: Step{text: prompt, steps: steps}, done: make(chan struct{})})
}

// isPlayed reports whether the model has taken all steps of the main conversation.
func (m *model) isPlayed() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.steps) == 0
}

// Requests returns all requests so far.
func (m *model) Requests() []Request {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.requests)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(m.clients, func(c *Client) bool { return strings.HasPrefix(r.URL.Path, "/"+c.Name+"/") })
	var body object
	err := json.NewDecoder(r.Body).Decode(&body)
	if i < 0 || err != nil {
		http.NotFound(w, r)
		return
	}
	client := m.clients[i]
	if !strings.HasSuffix(r.URL.Path, client.protocol.route) {
		_, _ = io.WriteString(w, client.protocol.otherAnswer)
		return
	}
	step, id := m.next(client, body)
	if step.ready != nil {
		waitUntil(step.ready)
	}
	answer := reply{id: id, toolCall: step.tool}
	switch step.kind {
	case stepSay:
		answer.text = step.text
	case stepTool:
	default:
		answer.toolCall = client.call(step)
	}
	client.protocol.respond(w, body, answer)
}

// next records a request, and takes the next step of the script that it belongs to.
func (m *model) next(client *Client, body object) (Step, string) {
	sub := m.await(strings.Join(userTexts(body), "\n"))
	m.mutex.Lock()
	defer m.mutex.Unlock()
	request := Request{Client: client.Name, Text: strings.Join(texts(body), "\n"), Tools: toolNames(body["tools"])}
	script := &m.steps
	if sub != nil {
		request.Agent, script = sub.agent, &sub.steps
	}
	if request.Agent == "" && len(request.Tools) == 0 {
		// This is a side job, such as finding a title.
		return Say("Done."), "side"
	}
	m.requests = append(m.requests, request)

	step := Say("Done.")
	if len(*script) > 0 {
		step = (*script)[0]
		*script = (*script)[1:]
	}
	switch {
	case step.kind == stepServerTool:
		step = callOfServerTool(step.text, request)
	case step.kind == stepDelegate:
		m.children = append(m.children, &child{Step: step, done: make(chan struct{})})
	case step.kind == stepSay && sub != nil:
		sub.once.Do(func() { close(sub.done) })
		// Gemini's subagents end with a tool.
		if slices.Contains(request.Tools, "complete_task") {
			step = Tool("complete_task", object{"result": step.text})
		}
	}
	return step, "call_" + strconv.Itoa(len(m.requests))
}

// await returns the subagent that sent a request. For a request of the main conversation it returns nil,
// but first waits for the subagents to end, since some clients run them in the background.
func (m *model) await(typed string) *child {
	m.mutex.Lock()
	children := slices.Clone(m.children)
	m.mutex.Unlock()
	for _, sub := range slices.Backward(children) {
		if strings.Contains(typed, sub.text) {
			return sub
		}
	}
	for _, sub := range children {
		select {
		case <-sub.done:
		case <-time.After(patience):
			// It never started, as when a hook denied the call.
			sub.once.Do(func() { close(sub.done) })
		}
	}
	return nil
}

// texts returns every string in a JSON value.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, element := range value {
			all = append(all, texts(element)...)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, texts(value[key])...)
		}
	}
	return all
}

// userTexts returns the text of the user's messages, without the tool results that some APIs put there.
func userTexts(body object) (all []string) {
	for _, key := range []string{"messages", "input", "contents"} {
		list, _ := body[key].([]any)
		for _, element := range list {
			message, _ := element.(object)
			if message["role"] != "user" {
				continue
			}
			for _, content := range []any{message["content"], message["parts"]} {
				parts, isList := content.([]any)
				if !isList {
					all = append(all, texts(content)...)
				}
				for _, part := range parts {
					fields, _ := part.(object)
					all = append(all, texts(fields["text"])...)
				}
			}
		}
	}
	return all
}

// toolNames finds the names in any of the APIs' lists of tools.
func toolNames(value any) (all []string) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			all = append(all, toolNames(element)...)
		}
	case object:
		all = texts(value["name"])
		for _, key := range []string{"function", "functionDeclarations", "tools"} {
			all = append(all, toolNames(value[key])...)
		}
	}
	return all
}
