package kit

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
)

// An installed copy declares its evals, and lacks their files. So a missing eval is a fault only to the kit's author.

func (k *Kit) lacksEval(item manifest.Item) bool {
	return item.Kind == manifest.KindEval && k.find(item.Path) == nil && len(k.Files.Under(item.Path)) == 0
}

// presentItems returns the items that can be read.
func (k *Kit) presentItems() []manifest.Item {
	return slices.DeleteFunc(slices.Clone(k.Items), k.lacksEval)
}

// CheckEvals returns an error for each declared eval that has no file.
func (c *Content) CheckEvals() (diags diag.List) {
	for _, declared := range c.Kit.Items {
		if c.lacksEval(declared) {
			r := &itemReader{kit: c, data: c.TemplateData(), item: &Item{Item: declared}}
			r.read()
			diags.Add(r.diags...)
		}
	}
	return c.Files.Quote(diags)
}
