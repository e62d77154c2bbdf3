package project

import "github.com/kit/kit/core/activate/bundle"

// LoseOthersKeys adds a loss for each key of an item that only another client gets.
// It is for an answer that this stage has not asked for.
func (a *Answer) LoseOthersKeys(all []bundle.OwnKeys) {
	a.Losses = append(a.Losses, othersKeys(a, all)...)
}
