package golden_test

import (
	"testing"

	"github.com/regress/regress/report"
	"github.com/regress/regress/suite"
)

// TestSuite is regress check on the project's own cases.
func TestSuite(t *testing.T) {
	t.Parallel()
	result, err := suite.Check(t.Context(), "../testdata", suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range result.Cases {
		t.Run(c.Name, func(t *testing.T) {
			if !c.Pass {
				t.Error("\n" + report.Case(c))
			}
		})
	}
}
