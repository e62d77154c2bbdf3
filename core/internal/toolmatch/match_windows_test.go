package toolmatch

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestEachSpellingOfAPathOnADriveIsTheSameFile(t *testing.T) {
	project := newProject(t)
	file := filepath.Join(project, "conf", "prod.yml")
	inBash := "/" + strings.ToLower(file[:1]) + filepath.ToSlash(file[2:])
	for _, spelling := range []string{file, filepath.ToSlash(file), inBash, strings.ToUpper(file)} {
		if judge(project, "Bash", "Read(/conf/prod.yml)", "cat '"+spelling+"'") == nil {
			t.Errorf("the rule misses %s", spelling)
		}
	}
}
