package state

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/kit/manifest"
)

// Catalog is a source to search, and to install from by name. No kit refers to it once that is installed.
type Catalog struct {
	Name, Source, Ref string
	At                diag.Position
}

func decodeCatalog(d *hcldoc.Decoder, block *hcl.Block) Catalog {
	var c Catalog
	c.Name, c.At = hcldoc.Label(block)
	if faults := manifest.CheckID(c.Name, c.At); faults != nil {
		d.Diags.Add(diag.Errorf("%q is not a valid name for a catalog", c.Name).At(c.At).WithFix("%s", faults[0].Fix))
	}
	body := d.Body(block.Body, []string{"source!", "ref"})
	body.Get("ref", &c.Ref)
	if body.Get("source", &c.Source) && c.Source == "" {
		d.Diags.Add(diag.Errorf("the source of catalog %q is empty", c.Name).At(body.At("source")).
			WithFix("Name a git repository or a folder."))
	}
	// The fault has no line, so that no snippet repeats the secret.
	if remote, _ := git.ParseRemote(c.Source); remote.HasCredentials() {
		d.Diags.Add(diag.Errorf("the source of catalog %q holds credentials, and this file is shared", c.Name).
			In(c.At.File).WithFix("Write %s, and set up a credential helper or SSH for git.", remote))
	}
	return c
}
