package fit

import (
	"cmp"
	"slices"

	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A describer measures codes against the two terms of glTF's BRDF, each lit by one prefiltered level.
// It knows nothing of an engine's levels, tables or conventions.
type describer struct {
	*model
	differ
	roughness []float32 // that a column may look like
	// specular has each sphere lit at each of those: along the mirror direction, and then as the engine bends that.
	specular [][][]patch
	diffuse  []patch
	faces    []texture.Face // that each point of the mirror ball reflects
}

// describer takes the pose, the lookup's direction, the colours and the output transform from a case.
func (m *model) describer(frame *scene.Case, masked bool) *describer {
	c := *frame
	c.Engine, c.Samplers = pbr.Engines()[0], scene.Default().Samplers
	c.Material = scene.Material{Channels: c.Material.Channels}
	c.Engine.SunLoss, c.Engine.PointSampled = frame.Engine.SunLoss, frame.Engine.PointSampled
	d := &describer{model: m, differ: m.differ(&c, masked), roughness: []float32{0}}
	for step := -18; step <= 0; step++ { // from 1/8 to 1, in sixths of a stop
		d.roughness = append(d.roughness, vec.Exp2(float32(step)/6))
	}
	shade := func(change func(*pbr.Lighting, *chain)) []patch {
		memory := scratches.Get().(*scratch)
		defer scratches.Put(memory)
		lighting, chain := m.env.lighting(&c, m.detail)
		change(&lighting, chain)
		m.shade(memory, &c, &lighting, nil, m.used)
		light := newPatches(m.spheres(), d.differ.points*d.taps)
		for k := range light {
			copy(light[k], memory.light[k])
		}
		return light
	}
	d.diffuse = shade(func(l *pbr.Lighting, _ *chain) { l.Engine.NoSpecular = true })
	for _, bend := range slices.Compact([]pbr.Bend{pbr.NoBend, frame.Engine.Bend}) {
		family := make([][]patch, len(d.roughness))
		parallel.For(len(family), func(i int) {
			one := level{blur: blur{largestLevel, d.roughness[i]}}
			family[i] = shade(func(l *pbr.Lighting, radiance *chain) {
				l.Engine.Diffuse, l.Engine.Bend = pbr.NoDiffuse, bend
				l.Radiance = radiance.source.sampler(func(s *source) pbr.Sampler { return s.level(one, m.detail) })
			})
		})
		d.specular = append(d.specular, family)
	}
	for i := range d.differ.points {
		face, _, _ := reflected(c.ToEnvironment(), observe.Normal(i))
		d.faces = append(d.faces, face)
	}
	return d
}

func (d *describer) describe(codes []patch) Description {
	description := Description{Roughness: make([]float32, d.sweep.Columns), exposure: d.exposure}
	costs := make([]float32, d.sweep.Columns)
	specular := make([]patch, d.spheres()) // at the roughness that its column looks like
	parallel.For(d.sweep.Columns, func(column int) {
		var fits []columnFit
		for _, family := range d.specular {
			fits = append(fits, d.apparentRoughness(codes, column, family))
		}
		best := slices.MinFunc(fits, func(a, b columnFit) int { return cmp.Compare(a.cost, b.cost) })
		description.Roughness[column], costs[column] = best.roughness, best.cost
		for k := column; k < len(specular); k += d.sweep.Columns {
			specular[k] = best.specular[k]
		}
	})
	description.misfit = mean(costs)
	description.Rows = make([]RowGains, d.sweep.Rows)
	parallel.For(d.sweep.Rows, func(row int) { description.Rows[row] = d.rowGains(codes, specular, row) })
	description.Angles = d.byAngle(codes, specular, description.Rows)
	description.Faces = d.byFace(codes[d.mirrorBall()], specular[d.mirrorBall()])
	return description
}

// A columnFit is how rough a column looks, with the nearest specular term that the describer has.
type columnFit struct {
	roughness, cost float32
	specular        []patch
}

// apparentRoughness finds the one level that, at any gain, fits a column's most metallic sphere best.
func (d *describer) apparentRoughness(codes []patch, column int, specular [][]patch) columnFit {
	k, intended := d.mostMetallic()[column], d.sweep.ColumnRoughness(column)
	costs := make([]float32, len(d.roughness))
	for i, tried := range d.roughness {
		var r region
		r.add(codes[k], d.weightsOf(k), specular[i][k], d.diffuse[k])
		_, misfit := d.fit(&r, gains{1, 1}, false)
		costs[i] = misfit + float32(intentPull*abs(tried-intended))
	}
	nearest := slices.Index(costs, slices.Min(costs))
	roughness := d.roughness[nearest]
	if nearest > 1 && nearest+1 < len(costs) {
		// The least lies at the tip of a V through three costs, up to half a step (1/12 stop) away.
		before, at, after := costs[nearest-1], costs[nearest], costs[nearest+1]
		roughness *= vec.Exp2((before - after) / (max(before, after) - at) / 12)
	}
	if roughness < mirrorRoughness {
		roughness = 0
	}
	return columnFit{roughness, costs[nearest], specular[nearest]}
}

// isSmooth picks the columns in which engines agree on how much is reflected.
func (d *describer) isSmooth(column int) bool {
	ends := d.sweep.Roughness
	return d.sweep.ColumnRoughness(column) <= float32((ends[0]+ends[1])/2)
}

func (d *describer) rowRegion(codes, specular []patch, row int) (r region) {
	for column := range d.sweep.Columns {
		if d.isSmooth(column) {
			k := row*d.sweep.Columns + column
			r.add(codes[k], d.weightsOf(k), specular[k], d.diffuse[k])
		}
	}
	return r
}

func (d *describer) rowGains(codes, specular []patch, row int) RowGains {
	r := d.rowRegion(codes, specular, row)
	hasDiffuse := d.shows(&r, gains{1, 0})
	g, _ := d.fit(&r, gains{1, 1}, hasDiffuse)
	measured := RowGains{Specular: Unmeasured, Diffuse: Unmeasured}
	if d.shows(&r, gains{0, 1}) {
		measured.Specular = g.specular
	}
	if hasDiffuse {
		measured.Diffuse = g.diffuse
	}
	return measured
}

// byAngle returns the specular gain of the least metallic row, in each ring of its spheres.
func (d *describer) byAngle(codes, specular []patch, rows []RowGains) (measured [len(Rings)]float32) {
	row := d.sweep.Rows - 1 - d.mostMetallic()[0]/d.sweep.Columns
	for ring, angles := range Rings {
		r := d.rowRegion(codes, specular, row)
		_, inner := vec.SinCos(angles[0] * degree)
		_, outer := vec.SinCos(angles[1] * degree)
		for k, weights := range r.weights {
			r.weights[k] = slices.Clone(weights)
			for i := range weights {
				if facing := d.normals[2].At(i / 3 * d.taps); facing > inner || facing <= outer {
					r.weights[k][i] = 0
				}
			}
			r.weights[k].normalize(0)
		}
		measured[ring] = Unmeasured
		if d.shows(&r, gains{0, 1}) {
			g, _ := d.fit(&r, gains{1, max(rows[row].Diffuse, 0)}, false)
			measured[ring] = g.specular
		}
	}
	return measured
}

// byFace returns how the mirror ball correlates with the panorama, where it reflects each face.
func (d *describer) byFace(codes, specular patch) (agreement [texture.CubeFaces]float32) {
	const leastPoints = 12
	ball := d.mirrorBall()
	var r region
	r.add(codes, nil, specular, d.diffuse[ball])
	predicted := d.predict(&r, gains{1, 1})[0]
	for face := range agreement {
		var seen, expected patch
		for i, f := range d.faces {
			if int(f) == face && d.weightsOf(ball)[3*i] > 0 {
				seen = append(seen, codes[3*i]+codes[3*i+1]+codes[3*i+2])
				expected = append(expected, predicted[3*i]+predicted[3*i+1]+predicted[3*i+2])
			}
		}
		agreement[face] = Unmeasured
		if len(seen) >= leastPoints && centre(expected) > 3*leastContrast {
			deviations := centre(expected) * max(centre(seen), 1)
			agreement[face] = 0
			for i := range seen {
				agreement[face] += float32(seen[i]*expected[i]) / deviations / float32(len(seen))
			}
			agreement[face] = max(agreement[face], 0)
		}
	}
	return agreement
}

// centre takes their mean from values, and returns their standard deviation.
func centre(values patch) float32 {
	var variance float32
	mean := mean(values)
	for i := range values {
		values[i] -= mean
		variance += float32(values[i]*values[i]) / float32(len(values))
	}
	return vec.Sqrt(variance)
}
