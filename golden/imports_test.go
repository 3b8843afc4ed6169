package golden_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

func TestImportsStayLight(t *testing.T) {
	t.Parallel()
	testenv.Tools(t, "go")
	for dir, heavy := range map[string]string{
		".": `cobra|pflag|gonum|progressbar|x/image|` +
			`regress/(scene|pbr|raster|sampler|suite|report|diagnose)|^testing$`,
		"../cmd/regress": `^testing$`,
	} {
		imports := strings.Fields(string(testenv.Must(exec.Command("go", "list", "-deps", dir).Output())))
		if !slices.Contains(imports, "github.com/regress/regress/golden") {
			t.Errorf("%s: go list gave %q", dir, imports)
		}
		for _, path := range imports {
			if regexp.MustCompile(heavy).MatchString(path) {
				t.Errorf("%s imports %s", dir, path)
			}
		}
	}
}
