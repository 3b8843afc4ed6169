package main

import (
	"cmp"
	"fmt"
	"image"
	"log"
	"path"
	"regexp"
	"strings"

	"github.com/regress/regress/golden"
)

// harmlessVariant matches an engine's screenshot that differs from healthy.png in anti-aliasing, dither or mesh.
var harmlessVariant = regexp.MustCompile(`/healthy\..*(msaa|aliased|fxaa|dither|mesh)`)

// levels counts whether the default level, and for a scene the strict one, judges a pair as its label does.
func (s *scores) levels(dir string, l label) {
	if !strings.Contains(l.File, *only) {
		return
	}
	switch {
	case l.Verdict == "pass" || l.Verdict == "fail":
		want, got, kind := load(dir, l.Golden), load(dir, l.File), cmp.Or(l.Kind, "scenes")
		s.judge(l.File, want, got, golden.Default, l.Verdict == "pass", kind)
		if !l.OtherDriver {
			s.judge(l.File, want, got, golden.Strict, l.Verdict == "pass", kind)
		}
	case l.Label == "noise" && inPart(l.File):
		s.judge(l.File, load(dir, "old", l.File), load(dir, "new", l.File), golden.Default, true, "noise")
	case l.Label == "real" && !l.Passed:
		s.judge(l.File, load(dir, "old", l.File), load(dir, "new", l.File), golden.Default, false, "real changes")
	case harmlessVariant.MatchString(l.File):
		want := load(dir, path.Dir(l.File), "healthy.png")
		s.judge(l.File, want, load(dir, l.File), golden.Default, true, "anti-aliasing, dither and meshes")
	}
}

func (s *scores) judge(title string, want, got image.Image, level golden.Level, shouldPass bool, kind string) {
	v, err := golden.Judge(want, got, golden.Rules{Limits: level.Limits()})
	if err != nil {
		log.Fatal(err)
	}
	heading := fmt.Sprintf("%v fails: %s", level, kind)
	if shouldPass {
		heading = fmt.Sprintf("%v passes: %s", level, kind)
	}
	line := fmt.Sprintf("%s at %v: margin %.2f ssim %.2f color %.2f shape %.2f ink %.2f detail %.2f",
		title, level, v.Margin, v.LowestSSIM, v.Color, v.Shape, v.Ink, v.Detail)
	if *all {
		fmt.Println(line)
	}
	s.count(v.Pass == shouldPass, line, heading)
}
