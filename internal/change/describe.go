package change

import (
	"fmt"
	"image"
)

// Describe says in a sentence what was measured of the difference between two pictures. It guesses no cause.
func Describe(golden, shot image.Image) string {
	if golden.Bounds().Size() != shot.Bounds().Size() || golden.Bounds().Empty() {
		return otherSize(golden, shot).Evidence
	}
	for p := range viewsOf(golden, shot, nil) {
		if s := p.survey(); len(s.changed) > 0 {
			return s.describe()
		}
	}
	return noDifference
}

var noDifference = fmt.Sprintf("next to none of the picture differs by more than %d codes of 255", rounding)

func (s *survey) describe() string {
	var size int
	var drift [4]int
	for _, one := range s.changed {
		golden, shot := one.golden.shown(), one.shot.shown()
		size += one.weight * distance(golden, shot)
		for c := range drift {
			drift[c] += one.weight * (int(shot.code(c)) - int(golden.code(c)))
		}
	}
	weight := weightOf(s.changed)
	text := fmt.Sprintf("%.3g%% of the picture changed, within %v, by %.0f codes on average",
		100*s.extent, Box{Rectangle: s.changedBounds()}, share(size, weight))
	text += fmt.Sprintf("; there red moved by %+.1f, green by %+.1f and blue by %+.1f",
		share(drift[0], weight), share(drift[1], weight), share(drift[2], weight))
	if drift[3] != 0 {
		text += fmt.Sprintf(", and alpha by %+.1f", share(drift[3], weight))
	}
	return text
}
