// Package state reads and edits what a workspace stores: the workspace file, the lock, the activation record and,
// in user scope, sources.json. An edit returns the new text, and package apply writes it.
package state
