package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/state/installed"
)

// CheckDependencies returns the dependencies that are not installed, and separately
// the faults that installing one more kit cannot mend: wrong versions and cycles.
func CheckDependencies(kits []*installed.Kit) (missing, faults diag.List) {
	byID := map[string]*installed.Kit{}
	for _, k := range kits {
		byID[k.ID] = k
	}
	kits = slices.DeleteFunc(slices.Clone(kits), func(k *installed.Kit) bool { return k.IsPlugin })
	for _, k := range kits {
		for _, dep := range k.Dependencies {
			switch other := byID[dep.ID]; {
			case other == nil:
				missing.Add(diag.Errorf("kit %q needs kit %q, which is not installed", k.ID, dep.ID).At(dep.At).
					WithDetail("%s", dep.Reason).WithFix("Install it with `kit install SOURCE`."))
			case dep.Version != "" && !version.Satisfies(other.Version, dep.Version):
				const message = "kit %q needs %s %s, and the installed one has version %s"
				faults.Add(diag.Errorf(message, k.ID, dep.ID, dep.Version, cmp.Or(other.Version, "none")).
					At(dep.At).WithFix("Install a version of %q that is in the range.", dep.ID))
			}
		}
	}
	faults.Add(findCycles(kits, byID)...)
	return missing, faults
}

// CheckPlugins warns of the dependencies of plugins that are not met. Those hold nothing up, since kit cannot
// tell where a plugin of another marketplace is, and a person may well have installed it in the client itself.
func CheckPlugins(kits []*installed.Kit) (warnings diag.List) {
	for _, k := range kits {
		for _, dep := range k.Dependencies {
			meets := func(other *installed.Kit) bool {
				return other.ID == dep.ID && (dep.Version == "" || version.Satisfies(other.Version, dep.Version))
			}
			if k.IsPlugin && !slices.ContainsFunc(kits, meets) {
				needed := strings.TrimSpace(dep.ID + " " + dep.Version)
				warnings.Add(diag.Warnf("plugin %q needs %s, which is not installed", k.ID, needed).
					WithDetail("%s", dep.Reason).WithFix("Install it with `kit install SOURCE`."))
			}
		}
	}
	return warnings
}

func findCycles(kits []*installed.Kit, byID map[string]*installed.Kit) (faults diag.List) {
	done := map[string]bool{}
	var visit func(k *installed.Kit, trail []string)
	visit = func(k *installed.Kit, trail []string) {
		trail = append(trail, k.ID)
		for _, dep := range k.Dependencies {
			if start := slices.Index(trail, dep.ID); start >= 0 {
				cycle := strings.Join(trail[start:], " -> ")
				faults.Add(diag.Errorf("kits depend on each other in a cycle: %s -> %s", cycle, dep.ID).
					At(dep.At).WithFix("Remove one of the dependencies."))
			} else if other := byID[dep.ID]; other != nil && !other.IsPlugin && !done[dep.ID] {
				visit(other, trail)
			}
		}
		done[k.ID] = true
	}
	for _, k := range kits {
		if !done[k.ID] {
			visit(k, nil)
		}
	}
	return faults
}
