package metric

import (
	"errors"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
)

func TestFLIPEqualsNVIDIAsTool(t *testing.T) {
	load := func(name string) image.Image {
		return testenv.Must(texture.Load(testenv.Data(t, "corpus/flip/"+name))).Surface(0, 0).Picture()
	}
	mean, _, err := FLIP(load("tree-ref.png"), load("tree-test.png"))
	t.Logf("mean %.6f", mean)
	if err != nil || !(math.Abs(mean-0.133285) <= 0.00002) {
		t.Errorf("got %v, %v; want 0.133285", mean, err)
	}
}

func TestFLIPOfFlatPictures(t *testing.T) {
	green, blue := color.NRGBA{G: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	for name, c := range map[string]struct {
		a, b color.NRGBA
		want float64
	}{
		"the same":             {green, green, 0},
		"the farthest colours": {green, blue, 1},
		"unseen colour":        {color.NRGBA{R: 255}, color.NRGBA{A: 255}, 0},
	} {
		mean, errorMap, err := FLIP(flat(c.a), flat(c.b))
		if err != nil || !(math.Abs(mean-c.want) < 1e-4) || float64(errorMap.GrayAt(39, 39).Y) != 255*c.want {
			t.Errorf("%s: got %v, %v; want %v", name, mean, err, c.want)
		}
	}
}

func TestFLIPRefusesAnotherSize(t *testing.T) {
	_, _, err := FLIP(flat(color.NRGBA{}), pattern(1))
	if _, ok := errors.AsType[*SizeError](err); !ok {
		t.Errorf("got %v", err)
	}
}
