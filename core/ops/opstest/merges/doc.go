// Package merges tests, with the real git, that kit settles what a merge of two branches leaves.
package merges
