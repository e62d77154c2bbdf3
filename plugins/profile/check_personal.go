package profile

import (
	"path"
	"slices"
)

// checkPersonal checks the places of the personal layer.
func (d *decoder) checkPersonal(p *Profile) {
	for _, field := range p.PersonalFiles {
		own := p.PersonalFiles.Text(field.Key)
		d.projectPaths("personal_files", field.Key, own)
		if own == "" || own == field.Key || !p.Owns(own) || path.Ext(own) == "" ||
			FormatOf(own) != FormatOf(field.Key) {
			d.fail("personal_files", "Name another file of the same format, in the client's own folder.",
				"%q cannot stand in for %s", own, field.Key)
		}
	}
	b := p.Instructions
	if b == nil || b.Personal == "" {
		return
	}
	d.projectPaths("instructions.personal", b.Personal)
	if path.Ext(b.Personal) != ".md" || b.List == nil && !slices.Contains(b.ReadsFirst, b.Personal) {
		d.fail("instructions.personal", "Name a Markdown file that is in reads_first, or give the block a list.",
			"the client would not read %s", b.Personal)
	}
}
