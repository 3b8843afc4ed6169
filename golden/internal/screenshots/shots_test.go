package screenshots

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/testenv"
)

// A label is a row of labels.json, among scenes or in a history.
type label struct {
	File        string `json:"file"`
	Golden      string `json:"golden"`
	Verdict     string `json:"verdict"`
	OtherDriver bool   `json:"other_driver"`
	Label       string `json:"label"`
	Passed      bool   `json:"passed_at_6fe3614"`
}

func labelsIn(dir string) (labels []label) {
	testenv.Must(0, json.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(dir, "labels.json"))), &labels))
	return labels
}

func passes(dir, want, got string, level golden.Level) bool {
	a, b := testenv.Must(golden.Load(filepath.Join(dir, want))), testenv.Must(golden.Load(filepath.Join(dir, got)))
	return judged(a, b, level).Pass
}

func TestTheLevelsSortBugsInAScene(t *testing.T) {
	dir := testenv.Data(t, "shots/scenes")
	var bugs int
	var missed []string
	for _, l := range labelsIn(dir) {
		byDefault := passes(dir, l.Golden, l.File, golden.Default)
		strictly := passes(dir, l.Golden, l.File, golden.Strict)
		if l.Verdict == "pass" && (!byDefault || !strictly && !l.OtherDriver) || l.Verdict == "fail" && strictly {
			t.Errorf("%s should %s; default passes: %t; strict passes: %t", l.File, l.Verdict, byDefault, strictly)
		}
		if l.Verdict != "fail" {
			continue
		}
		bugs++
		if byDefault {
			missed = append(missed, l.File)
		}
	}
	if bugs == 0 || 10*len(missed) > bugs {
		t.Errorf("of %d bugs the default misses %q", bugs, missed)
	}
}

func TestTheDefaultLevelPassesTheNoiseOfOtherProjects(t *testing.T) {
	dir := testenv.Data(t, "shots/history")
	var noisy int
	var failed []string
	for _, l := range labelsIn(dir) {
		pass := passes(dir, "old/"+l.File, "new/"+l.File, golden.Default)
		if pass && !l.Passed {
			t.Errorf("%s used to fail", l.File)
		}
		if l.Label != "noise" {
			continue
		}
		noisy++
		if !pass {
			failed = append(failed, l.File)
		}
	}
	if noisy == 0 || 100*len(failed) > 3*noisy {
		t.Errorf("of %d pairs it fails %q", noisy, failed)
	}
}
