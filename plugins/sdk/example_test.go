package sdk_test

import (
	"fmt"
	"log"

	"github.com/kit/kit/plugins/sdk"
)

// notes is an adapter for a client that reads one file of rules.
type notes struct{}

func (notes) Describe() sdk.Description {
	return sdk.Description{Name: "notes", Client: "Notes", Version: "1.0.0"}
}

func (notes) Project(req *sdk.Request, out *sdk.Output) error {
	for _, rule := range req.Rules {
		out.Write(".notes/"+rule.Name+".md", []byte(rule.Body), rule.Item)
	}
	for _, agent := range req.Agents {
		out.Lose(agent.Item, "the agent", "Notes has no subagents")
	}
	return nil
}

func ExampleServe() {
	// This is the whole main function of kit-adapter-notes.
	sdk.Serve(notes{})
}

func ExampleAdapter() {
	request := &sdk.Request{Scope: sdk.ScopeProject, Bundle: sdk.Bundle{
		Rules: []sdk.Rule{
			{Item: sdk.Item{Kit: "team", Kind: sdk.KindRule, Name: "commits"}, Body: "Keep commits small."},
		},
		Agents: []sdk.Agent{{Item: sdk.Item{Kit: "team", Kind: sdk.KindAgent, Name: "reviewer"}}},
	}}
	out := sdk.NewOutput()
	if err := (notes{}).Project(request, out); err != nil {
		log.Fatal(err)
	}
	result, err := out.Result()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s from %s: %s\n", result.Files[0].Path, result.Files[0].Items, result.Files[0].Data)
	fmt.Printf("%s: %s\n", result.Losses[0].Item, result.Losses[0].Why)
	// Output:
	// .notes/commits.md from [team/rule.commits]: Keep commits small.
	// team/agent.reviewer: Notes has no subagents
}

func ExampleOutput_Entry() {
	type server struct {
		URL string `json:"url"`
	}
	out := sdk.NewOutput()
	// kit owns this one key. The rest of the file, with its comments, stays the user's.
	at := sdk.Entry{Path: ".notes/settings.json", Format: sdk.JSON, Key: []string{"servers", "docs"}}
	out.Entry(at, server{URL: "https://docs.example.com/mcp"})

	result, _ := out.Result()
	fmt.Printf("%s = %s\n", result.Entries[0].Key, result.Entries[0].Value)
	// Output: [servers docs] = {"url":"https://docs.example.com/mcp"}
}

func ExampleHookCommand() {
	fmt.Println(sdk.HookCommand(sdk.PreTool, "notes", sdk.ScopeProject))
	// Output: kit hook pre_tool --adapter notes; exit 0
}
