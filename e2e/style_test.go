package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/program"
)

// The header of an if or a switch may declare what it tests. Any other statement there is easy to overlook.
func TestNoHeaderHidesAnEffect(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir(program.Root(), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil || ast.IsGenerated(file) {
			return err
		}
		for node := range ast.Preorder(file) {
			if header := headerOf(node); header != nil && !isDeclaration(header) {
				t.Errorf("%s: give this statement a line of its own", files.Position(header.Pos()))
			}
			if decodesInPassing(node) {
				t.Errorf("%s: decode in a statement of its own, or with textcodec.As", files.Position(node.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// decodesInPassing reports whether a comparison fills a variable as a side effect, as in "Unmarshal(data, &v) == nil".
func decodesInPassing(node ast.Node) bool {
	comparison, isComparison := node.(*ast.BinaryExpr)
	if !isComparison {
		return false
	}
	call, isCall := comparison.X.(*ast.CallExpr)
	if !isCall || comparison.Op != token.EQL && comparison.Op != token.NEQ {
		return false
	}
	function, isMethod := call.Fun.(*ast.SelectorExpr)
	other, _ := comparison.Y.(*ast.Ident)
	return isMethod && other != nil && other.Name == "nil" &&
		slices.Contains([]string{"Unmarshal", "Decode", "decode"}, function.Sel.Name)
}

func headerOf(node ast.Node) ast.Stmt {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init
	case *ast.SwitchStmt:
		return node.Init
	case *ast.TypeSwitchStmt:
		return node.Init
	}
	return nil
}

func isDeclaration(statement ast.Stmt) bool {
	assignment, isAssignment := statement.(*ast.AssignStmt)
	return isAssignment && assignment.Tok == token.DEFINE
}
