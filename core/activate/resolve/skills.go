package resolve

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// Option is one plugin or skill that a person can pick.
type Option struct{ Name, Description string }

// pickSkills lets a person choose from a new collection of skills, since each costs context in every conversation.
// A kit or a plugin is meant as a whole, and a few skills are not worth a question.
func (i *installer) pickSkills(k *kit.Kit) error {
	const few = 3
	request := &i.request
	hasChosen := request.Only != nil || request.Exclude != nil || request.Offer != nil || i.file != ""
	isOther := func(item manifest.Item) bool { return item.Kind != sdk.KindSkill }
	isCollection := k.IsConverted() && !k.IsPlugin && len(k.Items) > few && !slices.ContainsFunc(k.Items, isOther)
	if request.Pick == nil || hasChosen || !isCollection || i.Config.Kit(k.ID) != nil {
		return nil
	}
	content, _ := k.Resolve(nil, k.ID) // The next stage reports the faults of the skills that are chosen.
	var offers []Option
	for _, item := range content.Items {
		offers = append(offers, Option{Name: item.Name, Description: item.Summary()})
	}
	names, err := request.Pick("skill", offers)
	if err != nil || slices.Equal(names, []string{allPlugins}) {
		return err
	}
	if len(names) == 0 {
		return diag.Errorf("no skill was chosen")
	}
	for _, name := range names {
		request.Only = append(request.Only, manifest.Address(sdk.KindSkill, name))
	}
	return nil
}
