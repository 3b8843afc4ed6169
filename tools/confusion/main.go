// Confusion diagnoses labelled screenshots of the sweep, alone and beside their
// goldens, and prints as Markdown what was named for each fault.
//
//	go run ./tools/confusion [-only REGEXP] SOURCE...
//
// A source is a directory as tools/shots writes it, or else a panorama, under
// which regress itself draws every healthy preset with every fault.
package main

import (
	"cmp"
	"context"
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

func main() {
	only := flag.String("only", "", "take only the shots whose names match")
	flag.Parse()
	wanted, rows, examiners := must(regexp.Compile(*only)), map[string]tally{}, map[string]*diagnose.Examiner{}
	for _, source := range flag.Args() {
		for _, s := range shotsOf(source) {
			if !wanted.MatchString(s.name) {
				continue
			}
			if examiners[s.panorama] == nil {
				examiners[s.panorama] = must(diagnose.NewExaminer(must(scene.Load("", scene.Set("env", s.panorama)))))
			}
			row := cmp.Or(strings.Join(s.faults, "+"), "healthy")
			if len(s.faults) > 1 {
				row = "two at once"
			}
			if rows[row][0] == nil {
				rows[row] = tally{{}, {}}
			}
			for mode, named := range examine(examiners[s.panorama], s) {
				rows[row][mode][named]++
			}
		}
	}
	fmt.Println("| in the picture | no golden | with the engine's golden |\n| --- | --- | --- |")
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		fmt.Printf("| %s | %s | %s |\n", row, describe(rows[row][0]), describe(rows[row][1]))
	}
}

// examine returns right, or else what was named, in each mode.
func examine(examiner *diagnose.Examiner, s shot) (named [2]string) {
	good, picture := s.pictures()
	for mode, d := range [...]*diagnose.Diagnosis{
		must(examiner.Diagnose(context.Background(), picture)), must(examiner.DiagnoseChange(context.Background(), good, picture)),
	} {
		var names []string
		for _, cause := range d.Faults {
			names = append(names, cause.Name)
		}
		if named[mode] = right; !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(s.faults))) {
			named[mode] = "as " + cmp.Or(strings.Join(names, "+"), "healthy")
			fmt.Fprintf(os.Stderr, "%s, %s: %s; misfit %g\n", s.name, [...]string{"alone", "beside its golden"}[mode], named[mode], d.Misfit)
		}
	}
	return named
}

func describe(counts map[string]int) string {
	total, wrong := 0, ""
	for _, named := range slices.Sorted(maps.Keys(counts)) {
		if total += counts[named]; named != right {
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
