// Slips measures how often the cause of a change to an ordinary picture is named rightly.
//
//	go run ./tools/slips [-part tuned|held-out] [-seed N] [-only TEXT] DIR...
//
// Each DIR has a labels.json. In a history, with pictures under old and new, every slip is laid over the new
// picture of each noise pair. In a folder of scenes, each picture is held against its golden. Mistakes are listed.
//
// With -gate it measures the verdict itself instead: how often each level passes what is harmless and fails
// what is not. A DIR may then also hold engines' screenshots, with a healthy.png beside their variants.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"image"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/diagnose"
	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/change/slip"
	"github.com/regress/regress/internal/parallel"
)

var (
	part = flag.String("part", "", "of a history: tuned, or held-out (a third, by the hash of the file's name)")
	seed = flag.Uint64("seed", 1, "of the slips' parameters")
	gate = flag.Bool("gate", false, "measure the levels, and not the causes")
	all  = flag.Bool("all", false, "with -gate, list every pair's scores")
	only = flag.String("only", "", "try only what has this text in its title")
)

// A label is a row of labels.json.
type label struct {
	File    string   `json:"file"`
	Label   string   `json:"label"` // in a history
	Golden  string   `json:"golden"`
	Verdict string   `json:"verdict"`
	Names   []string `json:"names"`
	Kind    string   `json:"kind"`

	OtherDriver bool `json:"other_driver"`
	Passed      bool `json:"passed_at_6fe3614"` // in a history
}

func main() {
	flag.Parse()
	for _, dir := range flag.Args() {
		var labels []label
		text, err := os.ReadFile(filepath.Join(dir, "labels.json"))
		if err == nil {
			err = json.Unmarshal(text, &labels)
		}
		if err != nil {
			log.Fatal(err)
		}
		scores := &scores{byHeading: map[string]score{}}
		parallel.For(len(labels), func(i int) {
			l := labels[i]
			if *gate {
				scores.levels(dir, l)
			} else if l.Golden != "" {
				scores.scene(dir, l)
			} else if l.Label == "noise" && inPart(l.File) {
				scores.noisePair(dir, l)
			}
		})
		fmt.Printf("\n%s\n%v", dir, scores)
	}
}

// inPart goes by the file's name, so that a test which several commits changed is on one side.
func inPart(file string) bool {
	heldOut := crc32.ChecksumIEEE([]byte(path.Base(file)))%3 == 0
	return *part == "" || heldOut == (*part == "held-out")
}

func load(elements ...string) image.Image {
	img, err := golden.Load(filepath.Join(elements...))
	if err != nil {
		log.Fatal(err)
	}
	return img
}

func (s *scores) scene(dir string, l label) {
	if !strings.Contains(l.File, *only) {
		return
	}
	causes, _ := explain(load(dir, l.Golden), load(dir, l.File))
	switch {
	case l.Verdict == "pass":
		s.add(l.File, causes, len(causes) == 0, "harmless changes with no cause")
	case l.Verdict == "fail" && l.Names != nil:
		s.add(l.File, causes, isOneOf(causes, l.Names...), "real bugs")
	}
}

func (s *scores) noisePair(dir string, l label) {
	before, after := load(dir, "old", l.File), slip.Straight(load(dir, "new", l.File))
	if title := l.File + " unspoilt"; strings.Contains(title, *only) {
		causes, _ := explain(before, after)
		s.add(title, causes, len(causes) == 0, "harmless changes with no cause")
	}
	random := rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(l.File)))))
	for _, one := range slip.All(random) {
		title := fmt.Sprintf("%s %s %s", l.File, one.Name, one.Form)
		if !strings.Contains(title, *only) {
			continue
		}
		shot := one.Apply(after)
		causes, failed := explain(before, shot)
		right := isOneOf(causes, one.Name)
		if failed {
			s.add(title, causes, right, "slips that the gate fails", "slips that the gate fails: "+one.Name)
		} else if isVisible(after, shot) {
			s.add(title+" (passes)", causes, right, "visible slips that the gate passes")
		}
	}
}

// explain gives causes as the commands do: a pair that the default gate fails always gets one.
func explain(want, got image.Image) (causes []diagnose.Cause, failed bool) {
	verdict, err := golden.Judge(want, got, golden.Rules{})
	if err != nil {
		log.Fatal(err)
	}
	return diagnose.AnyPicture(want, got, verdict).Faults, !verdict.Pass
}

// isVisible reports whether a slip moved one pixel in 200 by more than 8 codes. Many do nothing to some pictures.
func isVisible(before, after *image.NRGBA) bool {
	moved := 0
	for i := 0; i < len(before.Pix); i += 4 {
		most := 0
		for c := range 4 {
			by := int(before.Pix[i+c]) - int(after.Pix[i+c])
			most = max(most, by, -by)
		}
		if most*int(max(before.Pix[i+3], after.Pix[i+3])) > 8*255 {
			moved++
		}
	}
	return 200*moved >= len(before.Pix)/4
}

func isOneOf(causes []diagnose.Cause, names ...string) bool {
	return len(causes) == 1 && slices.Contains(names, causes[0].Name)
}

type score struct{ right, all int }

type scores struct {
	sync.Mutex
	byHeading map[string]score
}

// add counts a trial under some headings, and prints it if it went wrong.
func (s *scores) add(title string, causes []diagnose.Cause, right bool, headings ...string) {
	wrong := title + ":"
	for _, c := range causes {
		wrong += fmt.Sprintf(" %s (%s)", c.Name, c.Detail)
	}
	s.count(right, wrong, headings...)
}

func (s *scores) count(right bool, wrong string, headings ...string) {
	s.Lock()
	defer s.Unlock()
	for _, heading := range headings {
		sum := s.byHeading[heading]
		sum.all++
		if right {
			sum.right++
		}
		s.byHeading[heading] = sum
	}
	if !right {
		fmt.Println("wrong:", wrong)
	}
}

func (s *scores) String() (text string) {
	for _, heading := range slices.Sorted(maps.Keys(s.byHeading)) {
		sum := s.byHeading[heading]
		percent := 100 * float64(sum.right) / float64(sum.all)
		text += fmt.Sprintf("%5d of %-5d %5.1f%%  %s\n", sum.right, sum.all, percent, heading)
	}
	return text
}
