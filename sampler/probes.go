package sampler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/table"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A probeForm is a set of columns that makes lookups.
type probeForm struct {
	kind     Kind
	faces    int // of the textures that it suits; 0 for all
	coord    []string
	dx, dy   []string
	level    string
	optional []string
}

var probeForms = []probeForm{
	{AtLevel, 1, []string{"u", "v"}, nil, nil, "lod", []string{"layer"}},
	{ByGradients, 1, []string{"u", "v"}, []string{"dudx", "dvdx"}, []string{"dudy", "dvdy"}, "", []string{"layer", "bias"}},
	{AtLevel, 6, []string{"x", "y", "z"}, nil, nil, "lod", []string{"layer"}},
	{ByGradients, 6, []string{"x", "y", "z"}, []string{"dxdx", "dydx", "dzdx"}, []string{"dxdy", "dydy", "dzdy"}, "", []string{"layer", "bias"}},
	{Fetch, 0, []string{"i", "j"}, nil, nil, "lod", []string{"layer", "face"}},
}

func (f probeForm) required() []string {
	names := slices.Concat(f.coord, f.dx, f.dy)
	if f.level != "" {
		names = append(names, f.level)
	}
	return names
}

func probeNames() map[string]string {
	names := map[string]string{"s": "u", "t": "v", "level": "lod", "mip": "lod", "du/dx": "dudx", "dv/dx": "dvdx", "du/dy": "dudy", "dv/dy": "dvdy"}
	for _, form := range probeForms {
		for _, name := range append(form.required(), form.optional...) {
			names[name] = name
		}
	}
	return names
}

// ReadProbes reads lookups in t from a CSV file. docs/sampler.md lists the columns.
func ReadProbes(path string, t *texture.Texture) ([]Lookup, error) {
	columns, err := table.Read(path, probeNames())
	return probes(path, columns, err, t)
}

// ParseProbe reads one lookup in t, written as "u=0.5,v=0.5,lod=2".
func ParseProbe(text string, t *texture.Texture) (Lookup, error) {
	var names, values []string
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' }) {
		name, value, _ := strings.Cut(part, "=")
		names, values = append(names, name), append(values, value)
	}
	columns, err := table.Parse(text, []byte(strings.Join(names, ",")+"\n"+strings.Join(values, ",")), probeNames())
	lookups, err := probes(text, columns, err, t)
	if err != nil {
		return Lookup{}, err
	}
	return lookups[0], nil
}

func probes(origin string, read *table.Table, err error, t *texture.Texture) ([]Lookup, error) {
	if err != nil && !errors.Is(err, table.ErrNoHeader) {
		return nil, err
	}
	var wanted []string
	for _, form := range probeForms {
		if form.faces != 0 && form.faces != t.Faces {
			continue
		}
		if err == nil && form.fits(read) {
			return form.lookups(read), nil
		}
		wanted = append(wanted, strings.Join(form.required(), ","))
	}
	kind := map[int]string{1: "a 2D texture", texture.CubeFaces: "a cube"}[t.Faces]
	return nil, fmt.Errorf("%s: probes of %s need a header with just one of these sets of columns: %s", origin, kind, strings.Join(wanted, " or "))
}

// fits reports whether the table has the form's columns, and none of another form's.
func (f probeForm) fits(t *table.Table) bool {
	allowed := append(f.required(), f.optional...)
	for name := range t.Columns {
		if !slices.Contains(allowed, name) {
			return false
		}
	}
	return !slices.ContainsFunc(f.required(), func(name string) bool { return t.Columns[name] == nil })
}

func (f probeForm) lookups(t *table.Table) []Lookup {
	lookups, coord := make([]Lookup, len(t.Lines)), slices.Concat(f.coord, []string{"face"})
	for row := range lookups {
		vector := func(names ...string) vec.Vec3 {
			var v [3]float32
			for i, name := range names[:min(3, len(names))] {
				if column := t.Columns[name]; column != nil {
					v[i] = column[row]
				}
			}
			return vec.V3(v[0], v[1], v[2])
		}
		rest := vector("layer", "lod", "bias")
		lookups[row] = Lookup{Kind: f.kind, Coord: vector(coord...), DX: vector(f.dx...), DY: vector(f.dy...), Layer: rest.X, LOD: rest.Y, Bias: rest.Z}
	}
	return lookups
}

// ReadResults reads a device's answers to that many probes, from a CSV file with the columns r,g,b,a.
func ReadResults(path string, probes int) ([]vec.Vec4, error) {
	t, err := table.Read(path, map[string]string{"r": "r", "g": "g", "b": "b", "a": "a", "red": "r", "green": "g", "blue": "b", "alpha": "a"})
	if errors.Is(err, table.ErrNoHeader) || err == nil && len(t.Columns) != 4 {
		return nil, fmt.Errorf("%s: results need a header with the columns r,g,b,a", path)
	} else if err != nil {
		return nil, err
	}
	if len(t.Lines) != probes {
		return nil, fmt.Errorf("%s: there are %d results for %d probes", path, len(t.Lines), probes)
	}
	results := make([]vec.Vec4, probes)
	for i := range results {
		results[i] = vec.V4(t.Columns["r"][i], t.Columns["g"][i], t.Columns["b"][i], t.Columns["a"][i])
	}
	return results, nil
}
