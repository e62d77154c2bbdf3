package pack

import (
	"fmt"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// mostContext is how many bytes every client shows its model of what one hook says.
const mostContext = 9000

// ruleEntries returns the hooks that say the rules, for a client whose plugins have no text that is always on.
// Each prints a file that holds a whole reply.
func (j *job) ruleEntries() (entries []entry) {
	if j.rules == "" || j.isExtension {
		return nil
	}
	for _, event := range []sdk.Event{sdk.SessionStart, sdk.SubagentStart} {
		name := j.profile.Hooks.Event(event)
		if name == "" {
			for _, rule := range j.Rules {
				j.report.Lose(rule.Item, "the rule in a subagent",
					"a hook brings it, and only to the main conversation")
			}
			continue
		}
		for i, text := range portions(j.rules) {
			file := j.own(fmt.Sprintf("rules/%s-%d.json", event, i+1))
			j.write(file, string(j.reply(event, sdk.Verdict{Context: text})))
			e := entry{event: event, name: name, command: "cat " + j.inPlugin(file), seconds: spare}
			if event == sdk.SessionStart && !j.flatHooks {
				// A resumed conversation has the rules already.
				e.matcher = "startup|clear|compact"
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// portions cuts a text into pieces that a hook can say, at the end of a line where there is one.
func portions(text string) (pieces []string) {
	for len(text) > mostContext {
		end := strings.LastIndexByte(text[:mostContext], '\n') + 1
		if end == 0 {
			end = len(strings.ToValidUTF8(text[:mostContext], ""))
		}
		if end == 0 {
			end = mostContext
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}

// reply returns what the client's adapter would print for a verdict.
func (j *job) reply(event sdk.Event, verdict sdk.Verdict) []byte {
	data, err := j.adapter.EncodeVerdict(sdk.HookCall{Event: event}, verdict)
	j.faults = append(j.faults, err)
	return data
}
