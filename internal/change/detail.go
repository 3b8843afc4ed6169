package change

import (
	"fmt"
	"image"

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
	// difference is the mean size of the difference in luma, and drift is the size of its mean, in 1/16 codes.
	difference, drift int
}

type lumas [tileSide + 2][tileSide + 2]int

func (l *lumas) load(p *picture, corner image.Point) {
	for j := range l {
		for i := range l[j] {
			l[j][i] = p.nearest(corner.X+i-1, corner.Y+j-1).luma()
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
	t.difference, t.drift = 16*t.difference/total, 16*abs(t.drift)/total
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
	// texture and edges are the shot's over the golden's, in stops.
	texture, edges float64
	// textured and edged are how many tiles each was measured in.
	textured, edged float64
	// drift is the share of the difference that a blur would not remove.
	drift float64
	// agreement is the share of the edged tiles that changed the same way.
	agreement float64
}

func (p *pair) detail() (d detail) {
	tiles, weight := p.tiles()
	var textured, edged, difference, drift, softer int
	for _, t := range tiles {
		if t.difference < 16*leastTileChange {
			continue
		}
		difference += t.difference
		drift += t.drift
		if max(t.golden.median, t.shot.median) >= leastTexture {
			textured++
			d.texture += vec.Log2(share(t.shot.median+textureFloor, t.golden.median+textureFloor))
		}
		if max(t.golden.power, t.shot.power) >= edgeFloor {
			edged++
			d.edges += float64(vec.Log2(share(t.shot.power+edgeFloor, t.golden.power+edgeFloor)) / 2)
			if t.shot.power < t.golden.power {
				softer++
			}
		}
	}
	d.texture /= float64(max(textured, 1))
	d.edges /= float64(max(edged, 1))
	d.textured, d.edged = float64(textured)*weight, float64(edged)*weight
	d.drift, d.agreement = share(drift, difference), share(max(softer, edged-softer), edged)
	return d
}

// detailChange finds detail that was lost or gained, with the colours left as they were.
func (p *pair) detailChange(failed bool) (Cause, bool) {
	d := p.detail()
	if tracing {
		fmt.Printf("   detail tex %.2f/%.0f edges %.2f/%.0f drift %.2f agree %.2f failed %v\n", d.texture, d.textured, d.edges, d.edged, d.drift, d.agreement, failed)
	}
	var stops float64
	var where string
	switch {
	case d.drift > mostDrift:
		return Cause{}, false
	case d.textured >= fewestTiles && vec.Abs(d.texture) > harmlessTexture:
		stops, where = d.texture, "textures"
	case d.edged >= fewestTiles && vec.Abs(d.edges) > harmlessEdges:
		stops, where = d.edges, "edges"
	default:
		return Cause{}, false
	}
	found := Cause{Name: Sharper, Detail: fmt.Sprintf("%.2g times the fine detail", vec.Exp2(stops))}
	if stops < 0 {
		found.Name = Blurrier
	}
	found.Evidence = fmt.Sprintf("the %s have changed from pixel to pixel, and their mean colours have not", where)
	return found, true
}
