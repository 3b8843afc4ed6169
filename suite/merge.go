package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/output"
)

// ResultFile is the name of the result in a report's directory.
//
// Deprecated: It was exported for package report. [Merge] takes the directory itself.
const ResultFile = output.ResultFile

const (
	resultVersion  = 1
	maxResultBytes = 1 << 30
)

// Files returns the fields of a case that name a picture.
func (c *CaseResult) Files() []*string {
	fields := []*string{&c.Actual, &c.Redrawn}
	for i := range c.Judgements {
		fields = append(fields, &c.Judgements[i].File)
	}
	return fields
}

// Merge reads results, each a JSON file or a report's directory, and joins them in
// order of name. They must be every shard of one run, or else whole runs with no
// case in common. A picture is looked for beside its result, and then from here.
func Merge(paths ...string) (Result, error) {
	var parts []part
	for _, path := range paths {
		p, err := readPart(path)
		if err != nil {
			return Result{}, err
		}
		parts = append(parts, p)
	}
	if len(parts) == 0 {
		return Result{}, errors.New("there are no results to merge")
	}
	if err := checkShards(parts); err != nil {
		return Result{}, err
	}
	merged, owners := Result{Version: resultVersion, Pass: true, Cases: []CaseResult{}}, map[string]*part{}
	if !slices.ContainsFunc(parts, func(p part) bool { return p.Variant != parts[0].Variant }) {
		merged.Variant = parts[0].Variant
	}
	for i := range parts {
		p := &parts[i]
		for _, warning := range p.Warnings {
			if !slices.Contains(merged.Warnings, warning) {
				merged.Warnings = append(merged.Warnings, warning)
			}
		}
		if merged.Approve == nil {
			merged.Approve = p.Approve
		}
		merged.Pass, merged.Overridden = merged.Pass && p.Pass, merged.Overridden || p.Overridden
		for _, c := range p.Cases {
			if owner := owners[c.Name]; owner != nil && owner != p {
				return Result{}, fmt.Errorf("%s: the case %q is also in %s", p.path, c.Name, owner.path)
			}
			owners[c.Name], merged.Pass = p, merged.Pass && c.Pass
			merged.Cases = append(merged.Cases, c)
		}
	}
	if slices.ContainsFunc(parts, func(p part) bool { return !p.Pass && !slices.Equal(p.Approve, merged.Approve) }) {
		merged.Approve = nil
		for i, c := range merged.Cases {
			if !c.Pass && c.Approve == nil {
				merged.Cases[i].Approve = owners[c.Name].Approve
			}
		}
	}
	slices.SortStableFunc(merged.Cases, func(a, b CaseResult) int { return strings.Compare(a.Name, b.Name) })
	merged.Groups = GroupByCause(merged.Cases)
	return merged, nil
}

// A part is a result and the file that it came from.
type part struct {
	Result
	path string
}

func readPart(path string) (part, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, output.ResultFile)
	}
	text, err := files.ReadText(path, maxResultBytes)
	if err != nil {
		return part{}, err
	}
	result, err := parseResult(text)
	for i := range result.Cases {
		for _, file := range result.Cases[i].Files() {
			beside := files.Beside(path, *file)
			if _, err := os.Stat(beside); err == nil {
				*file = beside
			}
		}
	}
	return part{result, path}, files.Error(path, err)
}

func parseResult(text []byte) (result Result, err error) {
	const refusal = "not a result of regress check or compare"
	if len(bytes.TrimSpace(text)) == 0 {
		return result, errors.New("the file is empty; did the run that should have written it fail?")
	}
	// A value of the wrong type does not stop the decoder, so a later format's version is still read.
	err = json.Unmarshal(text, &result)
	mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case result.Version > resultVersion:
		return result, fmt.Errorf("the result has version %d, and this regress reads up to %d; install a newer one",
			result.Version, resultVersion)
	case mistyped != nil && mistyped.Field != "":
		return result, fmt.Errorf("%s: %s cannot be a JSON %s", refusal, mistyped.Field, mistyped.Value)
	case mistyped == nil && err != nil:
		return result, fmt.Errorf("%s: %w", refusal, err)
	case result.Version < 1 || result.Cases == nil:
		return result, fmt.Errorf(`%s: it lacks "version" or "cases"`, refusal)
	}
	for _, c := range result.Cases {
		if !slices.Contains([]Status{Passed, Changed, New, Missing, Unused, Updated, Broken}, c.Status) {
			return result, fmt.Errorf("%s: the case %q has the unknown status %q", refusal, c.Name, c.Status)
		}
	}
	return result, nil
}

// checkShards refuses a shard that is missing, repeated or from another division.
func checkShards(parts []part) error {
	seen, count := map[int]string{}, 0
	for i, p := range parts {
		var shard Shard
		if p.Shard != "" {
			if err := shard.UnmarshalText([]byte(p.Shard)); err != nil {
				return files.Error(p.path, err)
			}
		}
		if i > 0 && shard.Count != count {
			return fmt.Errorf("%s is %s, but %s is %s", p.path, p.share(), parts[0].path, parts[0].share())
		}
		if shard.Count > 0 && p.Variant != parts[0].Variant {
			return fmt.Errorf("%s is a shard of the variant %q, but %s is one of %q",
				p.path, p.Variant, parts[0].path, parts[0].Variant)
		}
		if other, repeated := seen[shard.Index]; repeated && count > 0 {
			return fmt.Errorf("shard %s is given twice, as %s and %s", p.Shard, other, p.path)
		}
		seen[shard.Index], count = p.path, shard.Count
	}
	for index := 1; index <= count; index++ {
		if _, ok := seen[index]; !ok {
			return fmt.Errorf("shard %d/%d is missing: %d of the %[2]d were given", index, count, len(seen))
		}
	}
	return nil
}

func (p part) share() string {
	if p.Shard == "" {
		return "a whole run"
	}
	return "shard " + p.Shard
}
