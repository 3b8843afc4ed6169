package cause

import "testing"

func TestEveryRowIsDescribedOnce(t *testing.T) {
	seen := map[Name]bool{}
	for _, row := range Rows() {
		if row.Name == "" || row.Meaning == "" || row.Symptom == "" || row.Fix["api"] == "" {
			t.Errorf("%q lacks a name, a meaning, a symptom or fix.api", row.Name)
		}
		if seen[row.Name] {
			t.Errorf("%s has two rows", row.Name)
		}
		seen[row.Name] = true
	}
	if !seen["max-lod-zero"] {
		t.Error("the table was not read")
	}
}

func TestTheMostSpecificFixIsGiven(t *testing.T) {
	row := Row{Fix: map[string]string{"api": "any", "godot": "either", "godot-3": "three"}}
	for engine, want := range map[string]string{"godot-3": "three", "godot-4.0": "either", "ue4": "any", "": "any"} {
		if got := row.FixFor(engine); got != want {
			t.Errorf("for %q: got %q, want %q", engine, got, want)
		}
	}
}
