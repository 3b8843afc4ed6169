// Confusion diagnoses labelled screenshots of the sweep, alone and beside their
// goldens, and prints as Markdown what was named for each fault.
//
//	go run ./tools/confusion [-only REGEXP] DIR...
//
// Each directory is as tools/shots writes it: labels.json, a healthy.png beside
// each picture, and the panoramas in DIR/env or else in DIR/../env.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/scene"
)

type label struct {
	File, Env string
	Faults    []string
}

// An outcome counts what was named for one row, without a golden and with one.
type outcome [2]map[string]int

func main() {
	only := flag.String("only", "", "take only the files that match")
	flag.Parse()
	wanted, rows := must(regexp.Compile(*only)), map[string]outcome{}
	for _, dir := range flag.Args() {
		var labels []label
		must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "labels.json"))), &labels))
		examiners := map[string]*diagnose.Examiner{}
		for _, l := range labels {
			if !wanted.MatchString(l.File) {
				continue
			}
			if examiners[l.Env] == nil {
				examiners[l.Env] = must(diagnose.NewExaminer(must(scene.Load("", scene.Set("env", panorama(dir, l.Env))))))
			}
			row := cmp.Or(strings.Join(l.Faults, "+"), "healthy")
			if len(l.Faults) > 1 {
				row = "two at once"
			}
			if rows[row][0] == nil {
				rows[row] = outcome{{}, {}}
			}
			for mode, named := range examine(examiners[l.Env], dir, l) {
				rows[row][mode][named]++
			}
		}
	}
	fmt.Println("| in the picture | no golden | with the engine's golden |\n| --- | --- | --- |")
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		fmt.Printf("| %s | %s | %s |\n", row, describe(rows[row][0]), describe(rows[row][1]))
	}
}

func panorama(dir, name string) string {
	if _, err := os.Stat(filepath.Join(dir, "env")); err != nil {
		dir = filepath.Join(dir, "..")
	}
	return filepath.Join(dir, "env", name+".hdr")
}

const right = "right"

// examine returns right, or else what was named, in each mode.
func examine(examiner *diagnose.Examiner, dir string, l label) (named [2]string) {
	file := filepath.Join(dir, l.File)
	shot, good := must(golden.Load(file)), must(golden.Load(filepath.Join(filepath.Dir(file), "healthy.png")))
	for mode, d := range [...]*diagnose.Diagnosis{
		must(examiner.Diagnose(context.Background(), shot)), must(examiner.DiagnoseChange(context.Background(), good, shot)),
	} {
		var names []string
		for _, cause := range d.Faults {
			names = append(names, cause.Name)
		}
		if named[mode] = right; !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(l.Faults))) {
			named[mode] = "as " + cmp.Or(strings.Join(names, "+"), "healthy")
			fmt.Fprintf(os.Stderr, "%s, %s: %s; misfit %g\n", file, [...]string{"alone", "beside its golden"}[mode], named[mode], d.Misfit)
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
