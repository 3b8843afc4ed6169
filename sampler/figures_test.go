package sampler

import (
	"flag"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

// These sets take a GPU to record, and are kept nowhere. docs/measurements.md has the commands.
var (
	freshSet = flag.String("fresh", "", "also test the set that tools/gpucapture/generate.py made in `DIR`")
	unitSet  = flag.String("unit", "", "also test the set that tools/gpucapture/unit.py made in `DIR`")
)

// A figure is a number as docs/measurements.md gives it. The captures never change, so it is also the test's limit.
type figure string

func (f figure) value() float64 { return testenv.Must(strconv.ParseFloat(string(f), 64)) }

// round gives x as many decimals as the figure has. No error and 100% are never reached by rounding.
func (f figure) round(x float64) float64 {
	if f == "0" || f == "100" {
		return x
	}
	_, decimals, _ := strings.Cut(string(f), ".")
	return figure(strconv.FormatFloat(x, 'f', len(decimals), 64)).value()
}

func wantAtLeast(t *testing.T, what string, got float64, least figure) {
	t.Helper()
	if !(least.round(got) >= least.value()) {
		t.Errorf("%s: got %g, want at least %s", what, got, least)
	}
}

func wantAtMost(t *testing.T, what string, got float64, most figure) {
	t.Helper()
	if !(most.round(got) <= most.value()) {
		t.Errorf("%s: got %g, want at most %s", what, got, most)
	}
}

// bySet chooses the limits for the set that a subtest of testenv.Captures runs on.
func bySet[T any](t *testing.T, own, full T) T {
	if path.Base(t.Name()) == "own" {
		return own
	}
	return full
}
