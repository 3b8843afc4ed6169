package change

import (
	"fmt"
	"image"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

// tileSide is that of the squares in which detail is measured.
const tileSide = 16

// A grain is how much fine detail one picture has in a tile, by the size of its Laplacian.
type grain struct {
	power  int // the mean square, which edges rule
	median int // which edges hardly touch, and a texture fills
}

// A tile compares one square of a pair.
type tile struct {
	golden, shot grain
	// difference is the mean size of the difference in luma, and drift is its mean, in 1/16 codes.
	difference, drift int
}

type lumas [tileSide + 2][tileSide + 2]int

func (l *lumas) load(p *picture, corner image.Point) {
	for j := range l {
		row := p.run(min(max(corner.Y+j-1, 0), p.height-1), 0, p.width)
		for i := range l[j] {
			l[j][i] = pixelOf(row[4*min(max(corner.X+i-1, 0), p.width-1):]).luma()
		}
	}
}

func (l *lumas) grain() (g grain) {
	var counts [white + 1]uint16
	for j := 1; j <= tileSide; j++ {
		for i := 1; i <= tileSide; i++ {
			laplacian := abs(4*l[j][i] - l[j][i-1] - l[j][i+1] - l[j-1][i] - l[j+1][i])
			g.power += laplacian * laplacian
			counts[min(laplacian, white)]++
		}
	}
	g.power /= tileSide * tileSide
	for below := counts[0]; below < tileSide*tileSide/2; below += counts[g.median] {
		g.median++
	}
	return g
}

func (p *pair) tile(corner image.Point) (t tile) {
	var golden, shot lumas
	golden.load(p.golden, corner)
	shot.load(p.shot, corner)
	t.golden, t.shot = golden.grain(), shot.grain()
	total := 0
	for j := range golden {
		for i := range golden[j] {
			// A tent keeps an edge that is smeared across the tile's border from counting as drift.
			weight := min(i+1, len(golden)-i) * min(j+1, len(golden)-j)
			t.difference += weight * abs(shot[j][i]-golden[j][i])
			t.drift += weight * (shot[j][i] - golden[j][i])
			total += weight
		}
	}
	t.difference, t.drift = 16*t.difference/total, 16*t.drift/total
	return t
}

// tiles returns a sample of the tiles that differ, and how many of the picture's tiles each stands for.
func (p *pair) tiles() (tiles []tile, weight float64) {
	var corners []image.Point
	for y := 0; y < p.golden.height; y += tileSide {
		for x := 0; x < p.golden.width; x += tileSide {
			if !p.same(image.Rect(x, y, x+tileSide, y+tileSide).Intersect(p.golden.bounds())) {
				corners = append(corners, image.Pt(x, y))
			}
		}
	}
	tiles = make([]tile, min(len(corners), mostTiles))
	parallel.For(len(tiles), func(i int) {
		first, end := i*len(corners)/len(tiles), (i+1)*len(corners)/len(tiles)
		tiles[i] = p.tile(corners[first+scatter(i)%(end-first)])
	})
	return tiles, share(len(corners), len(tiles))
}

// detail is how the fine detail of a shot compares with its golden's, in the tiles that differ.
type detail struct {
	stops  float64 // the mean logarithm of the shot's over the golden's
	unrest float64 // the mean size of that logarithm
	// tiles is how many it was measured in, and textured is the share that the richer picture's detail fills.
	tiles, textured float64
	// The shares of the difference that are left in the means of tiles, and in the mean of all.
	drift, netDrift float64
}

func (p *pair) measureDetail() (d detail) {
	tiles, weight := p.tiles()
	var count, goldenTextured, shotTextured, difference, drift, netDrift int
	var weights float64
	for _, t := range tiles {
		if t.difference < 16*leastTileChange {
			continue
		}
		difference += t.difference
		drift += abs(t.drift)
		netDrift += t.drift
		power := max(t.golden.power, t.shot.power)
		if power < powerFloor {
			continue
		}
		count++
		if t.golden.median >= leastTexture {
			goldenTextured++
		}
		if t.shot.median >= leastTexture {
			shotTextured++
		}
		// The halo that a blur casts into an empty tile is faint, and must not outvote the edge that it came from.
		strength := vec.Sqrt(float64(min(power, fullPower)))
		stops := vec.Log2(share(t.shot.power+powerFloor, t.golden.power+powerFloor)) / 2
		d.stops += float64(strength * stops)
		d.unrest += float64(strength * vec.Abs(stops))
		weights += strength
	}
	d.stops, d.unrest = d.stops/max(weights, 1), d.unrest/max(weights, 1)
	d.tiles, d.textured = float64(count)*weight, share(goldenTextured, count)
	if d.stops > 0 {
		d.textured = share(shotTextured, count)
	}
	d.drift, d.netDrift = share(drift, difference), share(abs(netDrift), difference)
	return d
}

// hasChanged reports whether detail was lost or gained, with the colours left as they were.
func (d detail) hasChanged(failed, sameDriver bool) bool {
	isWideBlur := d.stops < -wideBlur && d.drift < mostDriftWide && d.netDrift < mostDrift
	size := vec.Abs(d.stops)
	switch {
	case d.tiles < fewestTiles || d.drift > mostDrift && !isWideBlur:
		return false
	case d.textured < 0.5:
		return size > harmlessOutlines || failed && size > harmlessTexture
	case sameDriver && size > harmlessTexture:
		return true
	}
	// A nearest filter sharpens some tiles and softens others.
	return size > driversTexture || d.unrest-size > leastUnrest || failed && d.unrest > leastUnrest
}

// isSameDriver reports whether a good part of what is not flat has kept its very bytes, which two drivers never manage.
func (s *survey) isSameDriver() bool {
	var shaded, same int
	for _, one := range slices.Concat(s.changed, s.kept) {
		if one.golden == s.golden.nearest(one.x+2, one.y+2) {
			continue
		}
		shaded += one.weight
		if s.same(image.Rect(one.x-3, one.y-3, one.x+4, one.y+4).Intersect(s.golden.bounds())) {
			same += one.weight
		}
	}
	return share(same, shaded) >= sameDriverShare
}

func (s *survey) detailChange(failed bool) (Cause, bool) {
	d := s.detail()
	if !d.hasChanged(failed, s.isSameDriver()) {
		return Cause{}, false
	}
	found := Cause{Name: Sharper, Detail: fmt.Sprintf("%.2g times the fine detail", vec.Exp2(d.stops))}
	if d.stops < 0 {
		found.Name = Blurrier
	}
	extent := min(d.tiles*tileSide*tileSide/float64(area(s.golden.bounds())), 1)
	found.Evidence = fmt.Sprintf("in %.2g%% of the picture the contrast from pixel to pixel has changed, %s",
		min(100*extent, 99), "and the mean colours have not")
	return found, true
}
