// Package state reads and edits what a workspace stores: the workspace file, the lock and the activation record.
// It yields texts and values, and writes nothing.
package state
