// Package installed loads the kits of a workspace, from their installed copies or their linked folders.
// It decides which files of a folder are part of a kit.
package installed
