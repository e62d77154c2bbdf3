// Package kits holds the built-in kits. They are ordinary kits, embedded as they are on disk.
package kits

import (
	"embed"
	"io/fs"
)

//go:embed all:builder all:knowledge all:readiness all:tdd all:team
var files embed.FS

// FS returns the kits, each in a folder named for its id.
func FS() fs.FS { return files }

// IDs lists the built-in kits in order.
func IDs() []string {
	folders, _ := files.ReadDir(".") // the root of an embedded tree always exists
	ids := make([]string, len(folders))
	for i, folder := range folders {
		ids[i] = folder.Name()
	}
	return ids
}
