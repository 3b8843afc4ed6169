package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/scene"
)

// Options say how a suite is judged. The zero value judges everything, and changes no golden.
type Options struct {
	Policy  *golden.Policy // the rules for goldens, but not for references; may be nil
	Shard   Shard
	Update  bool   // rewrite the goldens that fail or are missing, and never a reference
	Prune   bool   // delete the goldens that have no case, or no picture, if all else passes
	Pending string // where failing and new pictures wait for approval; Check's default is beside their goldens
	// Variant names a platform or a driver. A test is judged against its golden for that if it has one, and
	// otherwise the common one. An update stores a picture for it only where the common golden fails.
	Variant string
	// Artifacts is a directory for the failing pictures that are in no other file. Compare passes over it.
	Artifacts string
	// Diagnose is how many changed sweeps are searched for a fault in their shading, the worst first. Each takes
	// about a second. Every other change gets the cause that its two pictures alone show.
	Diagnose int

	// For Check and Prove:
	Against   string // only Golden or the reference of this name, for the cases that have it
	Overrides []scene.Override
	Renderer  *scene.Renderer // to keep what is baked from one run to the next; may be nil

	// For Compare and ComparePair:
	Partial bool   // only some pictures were made, so a golden without one is unused and not missing
	FLIP    bool   // also give the mean FLIP error
	FLIPMap string // for ComparePair: a file for each pixel's FLIP error
	// Examiner knows what pictures of the sweep are meant to show. If it is nil, that is scene.Default.
	Examiner *diagnose.Examiner
	// FindSweeps also diagnoses pictures with margins round the sweep. Searching one takes much longer than judging it.
	FindSweeps bool
}

// ready checks the options, and fills in those that may be nil.
func (o *Options) ready() (err error) {
	variant, err := store.ParseVariant(o.Variant)
	if err != nil {
		return err
	}
	o.Variant = string(variant)
	if o.Policy == nil {
		o.Policy = new(golden.Policy)
	}
	if o.Renderer == nil {
		o.Renderer = new(scene.Renderer)
	}
	if o.Examiner == nil {
		if o.Examiner, err = diagnose.NewExaminer(scene.Default()); err != nil {
			return err
		}
	}
	switch {
	case len(o.Overrides) > 0 && (o.Update || o.Pending != ""):
		return errors.New("goldens cannot be updated or pending under a fault or an override: change the case file")
	case o.Prune && (o.Shard.Count > 1 || o.Partial):
		return errors.New("only a whole run can prune, not a shard or a partial one")
	case o.Shard != Shard{}:
		return o.Shard.UnmarshalText([]byte(o.Shard.String()))
	}
	return nil
}

// variant returns the parsed variant. It may be called only after ready, which reports a bad name.
func (o *Options) variant() store.Variant { return store.Variant(o.Variant) }

// conclude puts cases into a result. Their pictures wait in pendingDir, unless that is empty.
func (o *Options) conclude(cases []CaseResult, pendingDir string, warnings []string) Result {
	cases = append([]CaseResult{}, cases...)
	slices.SortStableFunc(cases, func(a, b CaseResult) int { return strings.Compare(a.Name, b.Name) })
	result := Result{Version: resultVersion, Pass: true, Shard: o.Shard.String(), Variant: o.Variant, Cases: cases}
	var judged, kept, notKept bool
	for _, c := range cases {
		result.Pass = result.Pass && c.Pass
		judged = judged || c.Status != Unused
		kept = kept || !c.NotKept && (c.Status == New || c.Status == Changed)
		notKept = notKept || c.NotKept
	}
	if pendingDir != "" && (kept || !notKept) {
		result.Approve = store.Approval(pendingDir, o.variant())
	}
	if !judged {
		warnings = append(warnings, "no test is in shard "+result.Shard+", so it cannot fail")
	}
	result.Groups, result.Warnings = GroupByCause(cases), warnings
	return result
}

// A Shard is part Index, from 1, of Count. The zero value is the whole.
type Shard struct{ Index, Count int }

// Has reports whether a case is in the shard. That depends on its name alone,
// so machines agree even if they do not see the same other cases.
func (s Shard) Has(name string) bool {
	sum := sha256.Sum256([]byte(name))
	return s.Count < 2 || binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index-1)
}

// String returns I/N, or nothing for the zero value.
func (s Shard) String() string {
	if s == (Shard{}) {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// UnmarshalText reads I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(first))
	count, errCount := strconv.Atoi(strings.TrimSpace(second))
	if errIndex != nil || errCount != nil || index < 1 || index > count {
		return fmt.Errorf("a shard is I/N with I from 1 to N, such as 2/4, not %s", enum.Quote(string(text)))
	}
	*s = Shard{index, count}
	return nil
}
