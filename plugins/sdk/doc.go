// Package sdk is all that the author of a kit adapter imports.
package sdk
