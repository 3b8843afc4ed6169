// Confusion diagnoses labelled screenshots of the sweep, alone and beside their
// goldens, and prints as Markdown what was named for each fault.
//
//	go run ./tools/confusion [-only REGEXP] [-every N] SOURCE...
//
// A source is a directory as tools/shots writes it, or else a panorama, under
// which regress itself draws every healthy preset with every fault.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/scene"
)

// A tally counts what was named, without a golden and with one.
type tally [2]map[string]int

const right = "right"

type tallies map[string]tally

func (t tallies) count(row string, mode int, named string) {
	if t[row][0] == nil {
		t[row] = tally{{}, {}}
	}
	t[row][mode][named]++
}

func main() {
	only := flag.String("only", "", "take only the shots whose names match")
	every := flag.Int("every", 1, "take only one shot in so many")
	flag.Parse()
	wanted, rows, totals := must(regexp.Compile(*only)), tallies{}, tallies{}
	var examiner *diagnose.Examiner
	var declared []string
	for _, source := range flag.Args() {
		for i, s := range shotsOf(source) {
			if !wanted.MatchString(s.name) || i%*every != 0 {
				continue
			}
			if examiner == nil || !slices.Equal(declared, s.declared) {
				examiner, declared = examinerOf(s.declared), s.declared
			}
			row := cmp.Or(strings.Join(s.faults, "+"), "healthy")
			if len(s.faults) > 1 {
				row = "two at once"
			}
			for mode, named := range examine(examiner, s) {
				rows.count(row, mode, named)
				if named != right {
					named = "wrong"
				}
				if len(s.faults) > 0 {
					totals.count("all that are faulty", mode, named)
				}
			}
		}
	}
	fmt.Println("| in the picture | no golden | with the engine's golden |\n| --- | --- | --- |")
	rows.print()
	totals.print()
}

func (t tallies) print() {
	for _, row := range slices.Sorted(maps.Keys(t)) {
		fmt.Printf("| %s | %s | %s |\n", row, describe(t[row][0]), describe(t[row][1]))
	}
}

func examinerOf(declared []string) *diagnose.Examiner {
	var overrides []scene.Override
	for _, assignment := range declared {
		overrides = append(overrides, scene.Assign(assignment))
	}
	return must(diagnose.NewExaminer(must(scene.Load("", overrides...))))
}

// examine returns right, or else what was named, in each mode that the shot has.
func examine(examiner *diagnose.Examiner, s shot) (named []string) {
	picture := s.picture()
	named = append(named, s.judge(must(examiner.Diagnose(context.Background(), picture)), "alone"))
	if s.golden == nil {
		return named
	}
	d, err := examiner.DiagnoseChange(context.Background(), s.golden(), picture)
	if errors.Is(err, diagnose.ErrGoldenIsNotTheSweep) {
		return append(named, "as no sweep")
	}
	return append(named, s.judge(must(d, err), "beside its golden"))
}

func (s shot) judge(d *diagnose.Diagnosis, mode string) string {
	var names []string
	for _, cause := range d.Faults {
		names = append(names, cause.Name)
	}
	slices.Sort(names)
	isAccepted := len(names) == 1 && slices.Contains(s.accept, names[0])
	if isAccepted || slices.Equal(names, slices.Sorted(slices.Values(s.faults))) {
		return right
	}
	named := "as " + cmp.Or(strings.Join(names, "+"), "healthy")
	fmt.Fprintf(os.Stderr, "%s, %s: %s; misfit %g\n", s.name, mode, named, d.Misfit)
	return named
}

func describe(counts map[string]int) string {
	total, wrong := 0, ""
	for _, named := range slices.Sorted(maps.Keys(counts)) {
		total += counts[named]
		if named != right {
			wrong += fmt.Sprintf("; %d %s", counts[named], named)
		}
	}
	return fmt.Sprintf("%d of %d%s", counts[right], total, wrong)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
