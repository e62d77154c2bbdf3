package sdktest

import "github.com/kit/kit/plugins/sdk"

// Sample returns a new request that holds one kit, "demo", with every kind of
// item but permissions, which [WithPermissions] adds. Change it as a test needs.
func Sample(scope sdk.Scope) *sdk.Request {
	root := ".kit/kits/demo"
	if scope == sdk.ScopeUser {
		root = "/home/user/.config/kit/kits/demo"
	}
	item := func(kind sdk.Kind, name, description string) sdk.Item {
		return sdk.Item{Kit: "demo", Kind: kind, Name: name, Description: description}
	}
	bundle := sdk.Bundle{
		Kits: []sdk.Kit{{ID: "demo", Name: "Demo", Version: "1.0.0", Description: "One of everything", Root: root}},
		Skills: []sdk.Skill{{
			Item:   item(sdk.KindSkill, "demo-ship", "Take a change from plan to release"),
			Folder: "demo/skills/demo-ship", Files: []string{"SKILL.md"},
			Body: "Run `kit flow next` and do what it says.\n",
		}, {
			Item:   item(sdk.KindSkill, "triage", "Sort a bug report"),
			Folder: "demo/skills/triage", Files: []string{"SKILL.md", "scripts/labels.sh"},
			Body: "Reproduce the bug first.\n",
		}},
		Commands: []sdk.Command{{
			Item: item(sdk.KindCommand, "explain", "Explain some code"), ArgumentHint: "[file]",
			Body: []sdk.Part{
				{Kind: sdk.PartText, Text: "Explain in plain words "}, {Kind: sdk.PartArguments},
				{Kind: sdk.PartText, Text: ", starting with "}, {Kind: sdk.PartArgument, Position: 1},
				{Kind: sdk.PartText, Text: ". See "}, {Kind: sdk.PartFile, Text: "README.md"},
				{Kind: sdk.PartText, Text: " and "}, {Kind: sdk.PartShell, Text: "git status"},
				{Kind: sdk.PartText, Text: "\n"},
			},
		}},
		Agents: []sdk.Agent{{
			Item: item(sdk.KindAgent, "reviewer", "Reviews a change"), Body: "Look for faults and change nothing.\n",
			Restricted: true, Tools: []string{"Read", "Grep"}, MaxTurns: 20,
		}},
		Rules: []sdk.Rule{{
			Item: item(sdk.KindRule, "commits", "How to commit"), Body: "Keep each commit small.\n",
			File: root + "/rules/commits.md",
		}, {
			Item: item(sdk.KindRule, "go-style", "How to write Go"), Body: "Run gofmt on each change.\n",
			File:  root + "/rules/go-style.md",
			Paths: []string{"**/*.go"},
		}},
		Docs: []sdk.Doc{{Item: item(sdk.KindDoc, "guide", ""), Source: "demo/docs/guide.md", Path: "docs/guide.md"}},
		Flows: []sdk.Flow{{
			Item: item(sdk.KindFlow, "ship", "Take a change from plan to release"), Skill: "demo-ship",
			Definition: `{"id":"demo.ship","steps":[{"name":"plan"}]}`,
		}},
		Servers: []sdk.Server{{
			Item: item(sdk.KindServer, "docs", ""), Transport: "stdio",
			Command:  []sdk.Value{{{Text: "docs-server"}}, {{Text: "--quiet"}}},
			Env:      map[string]sdk.Value{"DOCS_TOKEN": {{Env: "DOCS_TOKEN"}}, "DOCS_LEVEL": {{Text: "brief"}}},
			Launcher: []string{"kit", "mcp", "demo.docs"}, Secrets: []string{"DOCS_TOKEN"},
		}, {
			Item: item(sdk.KindServer, "tracker", ""), Transport: "http",
			URL:     sdk.Value{{Text: "https://tracker.example.com/mcp"}},
			Headers: map[string]sdk.Value{"Authorization": {{Text: "Bearer "}, {Env: "TRACKER_TOKEN"}}},
			Secrets: []string{"TRACKER_TOKEN"},
		}},
		Hooks: []sdk.Hook{
			{Item: item(sdk.KindHook, "finish", ""), Event: sdk.Stop},
			{Item: item(sdk.KindHook, "guard", ""), Event: sdk.PreTool},
		},
	}
	return &sdk.Request{Scope: scope, Bundle: bundle}
}

// WithPermissions adds a rule of each sort to a request, and the hooks that kit would add for them.
func WithPermissions(req *sdk.Request) *sdk.Request {
	item := sdk.Item{Kit: "demo", Kind: sdk.KindPermissions, Name: "house"}
	req.Permissions = append(req.Permissions, sdk.Permissions{
		Item: item, Reason: `Secrets stay "out" of the model`,
		Deny: []string{
			"Read(.env)", "Read(/secrets/**)", "Edit(*.{lock,sum})", "Bash(git push --force *)", "Bash(rm -rf /)",
			"Bash(git * --no-verify)", "WebFetch(domain:example.com)", "mcp__docs__drop",
		},
		Ask:   []string{"Bash(terraform apply *)", "Edit(migrations/**)"},
		Allow: []string{"Bash(make test)"},
	})
	req.Hooks = append(req.Hooks,
		sdk.Hook{Item: item, Event: sdk.PreTool}, sdk.Hook{Item: item, Event: sdk.SessionStart, WatchesGuards: true})
	return req
}
