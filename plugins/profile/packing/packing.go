// Package packing holds what kit and the packer say to each other. The packer makes a native plugin of a kit.
package packing

import (
	"encoding/json"

	"github.com/kit/kit/plugins/sdk"
)

// Root and Data stand for the kit's folder and its data folder in a request's texts.
// The packer puts each client's own way to name those in their place.
const (
	Root = "/kit-pack/root"
	Data = "/kit-pack/data"
)

// Request is one kit to pack.
type Request struct {
	sdk.Bundle
	// Folder is where the plugin has the kit's own files.
	Folder string
	// KitFiles holds the content of those, by their paths in the kit.
	KitFiles map[string][]byte
	// SkillFiles holds the files of each skill, with paths that are relative to it.
	SkillFiles map[sdk.Ref][]sdk.File
	// Processes holds each hook and server as the lock would. They come as JSON, so that the packer
	// notices an attribute that it does not know.
	Processes []json.RawMessage
}

// Result is a plugin, but for the kit's own files.
type Result struct {
	// Name is the name of the plugin, and of its marketplace.
	Name    string
	Files   []sdk.File
	Clients []Client
	// Loaded has globs of the files that a client would load from the folder, whoever has put them there.
	Loaded []string
}

// Client is one of the clients that can install the plugin.
type Client struct {
	Adapter, Name string
	Losses        []sdk.Loss
}

// Packer makes a plugin, and writes nothing.
type Packer func(*Request) (*Result, error)
