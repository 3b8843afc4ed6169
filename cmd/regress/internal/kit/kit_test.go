package kit

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/regress/regress/docs"
	"github.com/regress/regress/pbr"
)

func TestGuideGivesEachEnginesTurn(t *testing.T) {
	for _, e := range pbr.Engines() {
		family, version, _ := strings.Cut(e.Name, "-")
		if family == "godot" {
			family += " " + version[:1]
		}
		row := regexp.MustCompile(`(?im)^\|[^|]*` + family + `[^|]*\| (-?\d+) \|`).FindStringSubmatch(docs.Kit)
		if row == nil && e.OwnTurn != 0 {
			t.Errorf("the guide has no row for %s", e.Name)
		}
		if row != nil && row[1] != fmt.Sprint(e.OwnTurn) {
			t.Errorf("%s turns a panorama by %g degrees, but the guide has %s", e.Name, e.OwnTurn, row[1])
		}
	}
}

// The guide is written into the kit, where the rest of the manual is out of reach.
func TestGuideStandsAlone(t *testing.T) {
	if link := regexp.MustCompile(`\]\([^#][^):]*\)`).FindString(docs.Kit); link != "" {
		t.Errorf("the guide links to another page: %s", link)
	}
}
