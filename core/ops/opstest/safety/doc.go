// Package safety tests that no fault, interruption or order of commands loses a
// byte. It runs the real manager and adapters in one process, on a real disk.
package safety
