package kit

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
)

// LoadInPlace makes a kit of the content in a project's clients' folders.
func LoadInPlace(project packaging.Project, id string) (*Kit, diag.List) {
	read, err := packaging.ReadInPlace(project, id)
	if err != nil {
		return nil, diag.From(err)
	}
	m, diags := manifest.Load(read.Files)
	if m == nil {
		return nil, read.Files.Quote(diags)
	}
	return &Kit{
		Manifest: m, Source: project.Files, Files: read.Files, Notes: read.Notes, Skipped: read.Skipped,
		Holders: read.Holders, respell: read.Respell,
	}, read.Files.Quote(diags)
}

// ReadersOf names the adapters whose clients have the item at an address without kit.
func (k *Kit) ReadersOf(address string) (adapters []string) {
	for _, holder := range k.Holders[address] {
		if holder.Reader != "" && !slices.Contains(adapters, holder.Reader) {
			adapters = append(adapters, holder.Reader)
		}
	}
	return adapters
}

// Skip turns faults into notes of what the kit lacks.
func (k *Kit) Skip(faults diag.List) {
	for _, fault := range faults {
		fault.Severity, fault.Summary = diag.Warning, "skipped: "+fault.Summary
		k.Notes, k.Skipped = append(slices.Clip(k.Notes), fault), append(slices.Clip(k.Skipped), fault)
	}
}
