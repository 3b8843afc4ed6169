package observe

import (
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// An edgeField is the direction of a shrunken picture's edges, as the cosine and
// sine of twice the gradient's angle, so that light on dark equals dark on light.
type edgeField struct {
	edges         []vec.Vec2
	width, height int
}

func (p picture) edgeField(scale float32) edgeField {
	f := edgeField{width: int(float32(p.width)/scale) + 1, height: int(float32(p.height)/scale) + 1}
	means := make([]float32, f.width*f.height)
	for i := range means {
		for tap := range 9 { // 3 x 3 taps, at 1/6, 3/6 and 5/6 of the pixel
			x, y := float32(6*(i%f.width)+2*(tap%3)+1)/6, float32(6*(i/f.width)+2*(tap/3)+1)/6
			means[i] += grey(p.pixel(int(x*scale), int(y*scale))) / 9
		}
	}
	mean := func(x, y int) float32 { return means[min(max(y, 0), f.height-1)*f.width+min(max(x, 0), f.width-1)] }
	f.edges = make([]vec.Vec2, len(means))
	for i := range f.edges {
		x, y := i%f.width, i/f.width
		dx, dy := mean(x+1, y)-mean(x-1, y), mean(x, y+1)-mean(x, y-1)
		xx, yy := float32(dx*dx), float32(dy*dy)
		const faint = 12 // codes; a gradient of this size counts for half
		f.edges[i] = vec.Vec2{X: (xx - yy) / (xx + yy + faint*faint), Y: 2 * dx * dy / (xx + yy + faint*faint)}
	}
	return f
}

// gather adds to each pixel the value at an offset from it, where there is one.
func (f edgeField) gather(sums []float32, dx, dy float32, value func(row []float32, from int)) {
	x, y := int(vec.Floor(dx+0.5)), int(vec.Floor(dy+0.5))
	left, right := max(0, -x), min(f.width, f.width-x)
	for j := max(0, -y); j < min(f.height, f.height-y) && left < right; j++ {
		value(sums[j*f.width+left:j*f.width+right], (j+y)*f.width+left+x)
	}
}

// votes returns, for each pixel, how well a grid with its centre there lies along the edges (a Hough transform).
func (f edgeField) votes(g grid) []float32 {
	rings := make([]float32, len(f.edges))
	for _, d := range compass(12) {
		cos, sin := float32(d.X*d.X)-float32(d.Y*d.Y), 2*d.X*d.Y
		f.gather(rings, float32(d.X*g.radius()), float32(d.Y*g.radius()), func(row []float32, from int) {
			for i, e := range f.edges[from:][:len(row)] {
				row[i] += float32(e.X*cos) + float32(e.Y*sin)
			}
		})
	}
	repeat := func(values []float32, count int, step vec.Vec2) []float32 {
		sums := make([]float32, len(values))
		for k := range count {
			along := float32(2*k+1-count) * g.cell / 2
			f.gather(sums, float32(along*step.X), float32(along*step.Y), func(row []float32, from int) {
				for i, v := range values[from:][:len(row)] {
					row[i] += v
				}
			})
		}
		return sums
	}
	return repeat(repeat(rings, g.columns, vec.Vec2{X: 1}), g.rows, vec.Vec2{Y: 1})
}

// lattices returns the likeliest grid in each half octave of sizes, from the largest that fits to a quarter of that.
func (p picture) lattices(largest grid) (found []grid) {
	const seen, steps = 20, 16 // a cell is at most this many pixels of the field
	for half := range 4 {
		top := largest.cell * vec.Exp2(float32(-0.5*float32(half)))
		if top < SmallestCell {
			break
		}
		scale := top / seen
		field, best, most := p.edgeField(scale), largest, float32(0)
		for step := range steps {
			g := largest
			g.cell = seen * vec.Exp2(-0.5*float32(step)/steps)
			for i, votes := range field.votes(g) {
				x, y := float32(i%field.width)+0.5, float32(i/field.width)+0.5
				room := func(at float32, length, cells int) bool {
					return min(at, float32(length)-at) > (float32(float32(cells-1)/2)+scene.SphereRadius)*g.cell
				}
				if votes > most && room(x, field.width, g.columns) && room(y, field.height, g.rows) {
					best, most = grid{g.columns, g.rows, x * scale, y * scale, g.cell * scale}, votes
				}
			}
		}
		found = append(found, best)
	}
	return found
}
