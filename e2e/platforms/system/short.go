package system

import (
	"hash/crc32"
	"testing"
)

// An emulator is up to fifty times as slow, so with -short a test that has many cases of one kind takes a tenth.

// Stride is 10 with -short, and otherwise 1.
func Stride() int {
	if testing.Short() {
		return 10
	}
	return 1
}

// Sample returns all cases, or with -short every tenth.
func Sample[Case any](cases []Case) (sample []Case) {
	for i := 0; i < len(cases); i += Stride() {
		sample = append(sample, cases[i])
	}
	return sample
}

// Skipper is a test or a script.
type Skipper interface{ Skip(args ...any) }

// SkipMost skips nine in ten cases with -short. It goes by their names, so they are the same each time.
func SkipMost(t Skipper, name string) {
	if int(crc32.ChecksumIEEE([]byte(name))>>1)%Stride() != 0 {
		SkipIfShort(t)
	}
}

// SkipIfShort skips a test that takes minutes in an emulator, and has no cases to choose from.
func SkipIfShort(t Skipper) {
	if testing.Short() {
		t.Skip("-short leaves it out")
	}
}
