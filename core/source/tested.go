package source

// `kit test` sets these variables for an eval. They make the id of the kit under test stand for its folder.
const (
	TestedIDVariable  = "KIT_TEST_ID"
	TestedDirVariable = "KIT_TEST_DIR"
)

// orTested returns the folder of the kit under test if source is that kit's id, and otherwise source.
func (s *Sources) orTested(source string) string {
	getenv := s.Workspace.Machine.Getenv
	if dir := getenv(TestedDirVariable); dir != "" && source == getenv(TestedIDVariable) {
		return dir
	}
	return source
}
