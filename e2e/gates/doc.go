// Package gates takes, in small projects, the shortcuts that an agent under pressure takes, and the honest ways too.
// Its tests use a project of shell scripts. With the build tag "runners" they also use the real test runners.
package gates
