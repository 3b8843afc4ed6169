package snippet

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/regress/regress/internal/testenv"
)

func isField(name string) bool { return strings.Contains(strings.ToLower(name), "l") }

func FuzzRead(f *testing.F) {
	for _, file := range testenv.Must(txtar.ParseFile("../../testdata/pasted.txtar")).Files {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		IsCode(text)
		_, err := Read("pasted.c", text, Vocabulary{Has: isField, Tells: isField})
		if err != nil && !strings.HasPrefix(err.Error(), "pasted.c:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
