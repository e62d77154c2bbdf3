package packaging

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

const flowKitManifest = "kit.json"

type assetJSON struct{ ID, Path, Description string }

type flowKitJSON struct {
	SchemaVersion                                string `json:"schema_version"`
	ID, Name, Description                        string
	Version                                      text
	Flows, Skills, Docs, Adapters, Evals, Assets []assetJSON
	Dependencies                                 []struct {
		ID     string `json:"kit_id"`
		Reason string
	}
}

func isFlowKit(files *tree.Tree) bool { return files.File(flowKitManifest) != nil }

func (r *reader) flowKit() error {
	var m flowKitJSON
	if err := r.readFile(flowKitManifest, &m); err != nil {
		return err
	}
	at := diag.Position{File: r.source.Show(flowKitManifest)}
	if m.SchemaVersion != "1.0" {
		return diag.Errorf(`schema_version is %q, and kit reads "1.0"`, m.SchemaVersion).At(at).
			WithFix("Correct it, or upgrade kit.")
	}
	if faults := manifest.CheckID(m.ID, at); faults != nil {
		return faults
	}
	r.identify(m.ID, string(m.Version), m.Description)
	r.id = m.ID
	r.title = cmp.Or(strings.TrimSpace(m.Name), m.ID)
	for _, dep := range m.Dependencies {
		r.blocks = append(r.blocks, block("dependency "+quote(dep.ID), attribute{"reason", quote(dep.Reason)}))
	}
	r.flows(m.Flows)
	r.eachAsset(sdk.KindSkill, m.Skills, func(name, place string, _ assetJSON) {
		if !r.hasFile(place) {
			place = path.Join(place, skillFile)
		}
		r.items = append(r.items, &item{kind: sdk.KindSkill, file: place, written: name})
	})
	declare := func(kind sdk.Kind, assets []assetJSON) {
		r.eachAsset(kind, assets, func(name, place string, a assetJSON) {
			r.blocks = append(r.blocks, block(blockHeader(kind, r.claim(kind, name)),
				attribute{"path", quote(place)}, attribute{"description", quote(a.Description)}))
		})
	}
	declare(sdk.KindDoc, m.Docs)
	declare(manifest.KindEval, m.Evals)
	declare(manifest.KindAsset, slices.Concat(m.Assets, m.Adapters))
	return nil
}

func (r *reader) eachAsset(kind sdk.Kind, assets []assetJSON, take func(name, place string, a assetJSON)) {
	for _, a := range assets {
		place := locate(r.source, a.Path)
		if place == "" || a.Path == "" {
			what := fmt.Sprintf("%s %q", kind, cmp.Or(a.ID, a.Path))
			r.skip(what, flowKitManifest, diag.Errorf("the kit has no file %q", a.Path))
			continue
		}
		stem, _, _ := strings.Cut(path.Base(strings.TrimSuffix(place, "/"+skillFile)), ".")
		take(cmp.Or(manifest.Slug(strings.TrimPrefix(a.ID, r.id+".")), manifest.Slug(stem), string(kind)), place, a)
	}
}

type flowJSON struct {
	Steps   []stepJSON
	Gates   map[string]gateJSON
	Exports []string
	// Spec holds the definition in the wrapped form.
	Spec *flowJSON
	// The kit's manifest names the flow, and these name the form.
	ID, APIVersion, Kind json.RawMessage
}

type stepJSON struct {
	ID, Next string
	UsesFlow string `json:"uses_flow"`
}

type gateJSON struct {
	Step      string
	Expects   []expectJSON
	RouteBack map[string]string `json:"on_route_back"`
	Policy    struct {
		MaxAttempts int    `json:"max_attempts"`
		OnExceeded  string `json:"on_exceeded"`
	} `json:"route_back_policy"`
}

type expectJSON struct {
	ID, Description string
	// Kind is always a claim.
	Kind     json.RawMessage
	Required *bool
	Hint     string                     `json:"explore_hint"`
	Claim    struct{ ClaimType string } `json:"bundle_claim"`
}

func (r *reader) flows(assets []assetJSON) {
	r.flowSources = map[string]string{}
	r.eachAsset(sdk.KindFlow, assets, func(name, file string, a assetJSON) {
		f, err := r.readFlow(file)
		if err != nil {
			r.skip(fmt.Sprintf("flow %q", name), file, err)
			return
		}
		name = r.claim(sdk.KindFlow, name)
		// The skill that drives the flow takes a name too.
		r.taken[manifest.KindOf(sdk.KindSkill).NameKey(r.id+"-"+name)] = true
		body := []attribute{{"description", quote(a.Description)}}
		if exports := f.exported(); exports != nil {
			body = append(body, attribute{"exports", quoteList(exports)})
		}
		for i := range f.Steps {
			body = append(body, attribute{expression: "\n" + r.step(file, f, i)})
		}
		source := hclwrite.Format([]byte(block(blockHeader(sdk.KindFlow, name), body...)))
		converted := tree.NewFile("flows/"+name+".hcl", source, false)
		r.flowFiles = append(r.flowFiles, converted)
		r.flowSources[r.source.Show(converted.Path)] = r.source.Show(file)
	})
}

// readFlow returns a flow's definition with its steps in order.
func (r *reader) readFlow(file string) (*flowJSON, error) {
	f := &flowJSON{}
	if err := r.readFile(file, f); err != nil {
		return nil, err
	}
	if f.Spec != nil {
		f = f.Spec
	}
	return f, f.order()
}

// order puts the steps as they run, since each names its successor.
func (f *flowJSON) order() error {
	if len(f.Steps) == 0 {
		return diag.Errorf("it has no steps")
	}
	left := map[string]stepJSON{}
	for _, step := range f.Steps {
		left[step.ID] = step
	}
	for _, id := range slices.Sorted(maps.Keys(f.Gates)) {
		if _, known := left[f.Gates[id].Step]; !known {
			return diag.Errorf("gate %q is on the step %q, which does not exist", id, f.Gates[id].Step)
		}
	}
	var ordered []stepJSON
	for id := f.Steps[0].ID; id != ""; id = ordered[len(ordered)-1].Next {
		step, ok := left[id]
		if !ok {
			return diag.Errorf("the step %q does not exist, or comes twice", id)
		}
		delete(left, id)
		ordered = append(ordered, step)
	}
	if len(ordered) != len(f.Steps) {
		return diag.Errorf("some steps cannot be reached from the first")
	}
	f.Steps = ordered
	return nil
}

// exported lists expectations by id, though a definition may export them by the type of their claims.
func (f *flowJSON) exported() (ids []string) {
	for _, gate := range f.Gates {
		for _, e := range gate.Expects {
			if slices.Contains(f.Exports, e.ID) || slices.Contains(f.Exports, e.Claim.ClaimType) {
				ids = append(ids, manifest.Slug(e.ID))
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// step joins all gates of a step into one.
func (r *reader) step(file string, f *flowJSON, index int) string {
	step := f.Steps[index]
	header := "step " + quote(manifest.Slug(step.ID))
	var gate []attribute
	var hints []string
	routes := map[string]string{}
	attempts := 0
	for _, id := range slices.Sorted(maps.Keys(f.Gates)) {
		g := f.Gates[id]
		if g.Step != step.ID {
			continue
		}
		for _, e := range g.Expects {
			expect := []attribute{{"claim", quote(cmp.Or(e.Description, e.Claim.ClaimType, e.ID))}}
			if e.Required != nil && !*e.Required {
				expect = append(expect, attribute{"required", "false"})
			}
			gate = append(gate, attribute{expression: block("expect "+quote(manifest.Slug(e.ID)), expect...)})
			hints = append(hints, e.Hint)
		}
		maps.Copy(routes, g.RouteBack)
		attempts = max(attempts, g.Policy.MaxAttempts)
		if cmp.Or(g.Policy.OnExceeded, "block") != "block" {
			r.notef(file, "past its attempts, gate %q blocks the run and does not go to %q", id, g.Policy.OnExceeded)
		}
	}
	if gate == nil && step.UsesFlow != "" {
		return block(header, attribute{"uses_flow", quote(step.UsesFlow)})
	}
	instructions := fmt.Sprintf("Do the step %q. %s", step.ID, strings.Join(hints, " "))
	instructions = strings.Join(strings.Fields(instructions), " ")
	if gate == nil {
		return block(header, attribute{"instructions", quote(instructions)})
	}
	var pairs []string
	for _, reason := range slices.Sorted(maps.Keys(routes)) {
		if slices.ContainsFunc(f.Steps[:index+1], func(s stepJSON) bool { return s.ID == routes[reason] }) {
			pairs = append(pairs, quote(reason)+" = "+quote(manifest.Slug(routes[reason])))
		} else {
			r.notef(file, "the route %q of step %q is left out: %q is no earlier step", reason, step.ID, routes[reason])
		}
	}
	if pairs != nil {
		gate = append(gate, attribute{"route_back", "{ " + strings.Join(pairs, ", ") + " }"})
	}
	if attempts > 0 {
		gate = append(gate, attribute{"max_attempts", strconv.Itoa(attempts)})
	}
	return block(header, attribute{"instructions", quote(instructions)}, attribute{expression: block("gate", gate...)})
}
