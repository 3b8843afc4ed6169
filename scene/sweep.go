package scene

import (
	"cmp"
	"context"
	"math"

	"github.com/regress/regress/metric"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/raster"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A Sweep is a grid of spheres, one in each unit cell, seen along -Z by an
// orthographic camera. A picture of another shape than the grid has margins.
type Sweep struct {
	Columns   int        `key:"columns" range:"1 64"`
	Rows      int        `key:"rows" range:"1 64"`
	Roughness [2]float32 `key:"roughness" range:"0 1"` // of the first column and the last
	Metallic  [2]float32 `key:"metallic" range:"0 1"`  // of the top row and the bottom
	BaseColor Color      `key:"base_color"`
	Segments  int        `key:"segments" range:"4 256"` // round the equator; half as many from pole to pole
}

var standardSweep = Sweep{
	Columns: 9, Rows: 3, Roughness: [2]float32{0, 1}, Metallic: [2]float32{1, 0},
	BaseColor: Color{0xE0, 0xB0, 0x80}, Segments: 64,
}

// SphereRadius is that of a sweep's spheres, in cells.
const SphereRadius = 0.45

// cellPixels is the side of a cell, unless the case sets a size.
const cellPixels = 96

// ColumnRoughness returns the roughness of a column.
func (s Sweep) ColumnRoughness(column int) float32 { return step(s.Roughness, column, s.Columns) }

// RowMetallic returns how metallic a row is.
func (s Sweep) RowMetallic(row int) float32 { return step(s.Metallic, row, s.Rows) }

// step returns the i-th of count values that are evenly spaced between two ends.
func step(ends [2]float32, i, count int) float32 {
	return vec.Lerp(ends[0], ends[1], float32(i)/float32(max(1, count-1)))
}

func (s Sweep) naturalSize() Size { return Size{s.Columns * cellPixels, s.Rows * cellPixels} }

// cellSize returns the side of a cell in pixels.
func (s Sweep) cellSize(size Size) float32 {
	return min(float32(size.Width)/float32(s.Columns), float32(size.Height)/float32(s.Rows))
}

// Cells returns the sweep's cells in a picture of that size. The outer ones take in any margins.
func (s Sweep) Cells(size Size) metric.Grid {
	edges := func(count, length int) []int {
		at := make([]int, count+1)
		for i := 1; i < count; i++ {
			// length/2 + (i - count/2) cells, rounded to the nearest pixel
			at[i] = int(float32(length+1)+float32(float32(2*i-count)*s.cellSize(size))) / 2
		}
		at[count] = length
		return at
	}
	return metric.Grid{X: edges(s.Columns, size.Width), Y: edges(s.Rows, size.Height)}
}

func (s Sweep) centre(column, row int) vec.Vec3 {
	return vec.V3(float32(2*column+1-s.Columns), float32(s.Rows-1-2*row), 0).Scale(0.5)
}

// place takes the unit sphere to its cell.
func (s Sweep) place(column, row int) vec.Mat4 {
	return vec.Translation(s.centre(column, row)).Mul(vec.Scaling(vec.V3(SphereRadius, SphereRadius, SphereRadius)))
}

func (r *Renderer) sweepDraws(ctx context.Context, c *Case, b *binder) (drawList, error) {
	lighting, err := r.newSurfaceShader(ctx, c, b)
	if err != nil {
		return drawList{}, err
	}
	s := drawList{size: cmp.Or(c.Size, c.Sweep.naturalSize())}
	if c.Sky {
		s.draws = append(s.draws, lighting.sky(vec.Identity(), framingFov, s.size))
	}
	s.draws = append(s.draws, c.Sweep.draws(s.size, c.Sweep.BaseColor.Decode(c.Curves.Decode), lighting)...)
	return s, nil
}

func (s Sweep) draws(size Size, baseColor vec.Vec3, lighting *surfaceShader) []raster.Draw {
	cell := s.cellSize(size)
	camera := vec.Orthographic(float32(size.Width)/cell, float32(size.Height)/cell, -1, 1)
	mesh := sphere(s.Segments, s.Segments/2)
	var draws []raster.Draw
	for row := range s.Rows {
		for column := range s.Columns {
			metallic, roughness := s.RowMetallic(row), s.ColumnRoughness(column)
			draws = append(draws, raster.Draw{
				Mesh: mesh, Varyings: 3, Cull: raster.CullBack, Derivatives: lighting.engine.Rim != pbr.NoRim,
				Vertex: raster.Transform(camera.Mul(s.place(column, row))),
				Fragment: func(f *raster.Fragments) {
					stack, normal := f.Stack, (*span.Vec3)(f.Varyings)
					lighting.light(stack, f.Color.XYZ(), pbr.Surface{
						Normal: normal.Normalize(normal), View: stack.Vec3().Set(vec.Vec3{Z: 1}),
						BaseColor: stack.Vec3().Set(baseColor),
						Metallic:  stack.Uniform(metallic), Roughness: stack.Uniform(roughness),
					}, nil)
					f.Color[3].Set(1)
				},
			})
		}
	}
	return draws
}

// sphere returns a unit sphere with positions and normals, and its poles on Y.
func sphere(slices, stacks int) *raster.Mesh {
	var xyz [3][]float32
	var indices []uint32
	for j := range stacks + 1 {
		sinTheta, cosTheta := vec.SinCos(math.Pi * float64(j) / float64(stacks))
		for i := range slices + 1 {
			sinPhi, cosPhi := vec.SinCos(2 * math.Pi * float64(i%slices) / float64(slices))
			for c, value := range [...]float64{sinTheta * sinPhi, cosTheta, sinTheta * cosPhi} {
				xyz[c] = append(xyz[c], float32(value))
			}
			above := uint32(j*(slices+1) + i)
			below := above + uint32(slices) + 1
			// Each quad is two triangles, of which one has no area at a pole.
			if i < slices && j > 0 && j < stacks {
				indices = append(indices, above, below, above+1)
			}
			if i < slices && j < stacks-1 {
				indices = append(indices, above+1, below, below+1)
			}
		}
	}
	return &raster.Mesh{Attributes: append(xyz[:], xyz[:]...), Indices: indices}
}
