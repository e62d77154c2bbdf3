package sdk_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
)

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	system.Need(t, "go")
	output, err := exec.Command("go", args...).Output()
	if err != nil {
		t.Fatalf("go %v: %v", args, err)
	}
	return string(output)
}

func TestAuthorsSeeNoTransportAndNoCore(t *testing.T) {
	transport := regexp.MustCompile(`\b(grpc|pb|proto|plugin|wire|hclog)\.[A-Z]\w*`)
	if found := transport.FindAllString(goCommand(t, "doc", "-all", "."), -1); found != nil {
		t.Errorf("the package exposes %v", found)
	}
	if strings.Contains(goCommand(t, "list", "-deps", "./..."), "kit/core/") {
		t.Error("the SDK depends on a package of core")
	}
}
