package change

import (
	"image"
	"slices"

	"github.com/regress/regress/texture"
)

// Offset returns the move of whole pixels, up to a reach in x and in y, that best takes the golden to the shot.
// Of equals the shortest wins, and none is over a quarter of the picture. The two must be of one size.
func Offset(golden, shot image.Image, reach int, ignore []image.Rectangle) (best image.Point) {
	surfaces := [2]texture.Surface{surfaceOf(golden), surfaceOf(shot)}
	s := viewOf(surfaces, fittingGain(surfaces), ignore).survey()
	samples := slices.Concat(s.changed, s.kept)
	misfit := func(by image.Point) (sum int) {
		for _, one := range samples {
			moved := s.golden.nearest(one.x-by.X, one.y-by.Y)
			sum += one.weight * distance(moved.shown(), one.shot.shown())
		}
		return sum
	}
	length := func(by image.Point) int { return abs(by.X) + abs(by.Y) }
	across, down := min(reach, s.golden.width/4), min(reach, s.golden.height/4)
	least := misfit(best)
	for y := -down; y <= down; y++ {
		for x := -across; x <= across; x++ {
			by := image.Pt(x, y)
			if sum := misfit(by); sum < least || sum == least && length(by) < length(best) {
				best, least = by, sum
			}
		}
	}
	return best
}
