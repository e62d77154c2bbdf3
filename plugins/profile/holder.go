package profile

// Holder is a file of a project that has an item, in a place where some client reads it.
type Holder struct {
	Path string
	// Reader names the adapter whose client takes the item from there, whatever its profile says. It may be "".
	Reader string
	// IsOriginal means that the file is the user's, and has nothing but the item.
	IsOriginal bool
}
