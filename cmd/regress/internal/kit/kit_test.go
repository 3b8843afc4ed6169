package kit

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/pbr"
)

func TestGuideGivesEachEnginesTurn(t *testing.T) {
	guide := testenv.Must(embedded.ReadFile("files/README.md"))
	for _, e := range pbr.Engines() {
		family, version, _ := strings.Cut(e.Name, "-")
		if family == "godot" {
			family += " " + version[:1]
		}
		row := regexp.MustCompile(`(?im)^\|[^|]*` + family + `[^|]*\| (-?\d+) \|`).FindSubmatch(guide)
		if row == nil && e.OwnTurn != 0 {
			t.Errorf("the guide has no row for %s", e.Name)
		}
		if row != nil && string(row[1]) != fmt.Sprint(e.OwnTurn) {
			t.Errorf("%s turns a panorama by %g degrees, but the guide has %s", e.Name, e.OwnTurn, row[1])
		}
	}
}
