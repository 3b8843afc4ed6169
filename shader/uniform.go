package shader

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/lower"
	"github.com/regress/regress/vec"
)

type uniform struct {
	name   string
	values []float64
}

// Set gives a uniform its values, which are converted to its type. The name is as OpenGL has it, such as
// lights[1].colour, and the block's may come first. A matrix is given column by column, in HLSL too, so that
// mul(m, v) there is m * v. An array may be given fewer values than it has.
//
// A block in which something is set starts from its buffer, or else from zeros. Uniforms outside blocks start
// from their initializers, or else from zeros.
func (b *Bindings) Set(name string, values ...float64) {
	b.uniforms = append(b.uniforms, uniform{name, slices.Clone(values)})
}

// A member is a uniform's place in its block.
type member struct {
	of     *lower.Type
	offset int
	layout lower.Layout
}

func holdsUniforms(r *lower.Resource) bool { return r.Role <= lower.PushConstants }

// find follows a name into a resource.
func find(r *lower.Resource, name string) (m member, found bool) {
	if !holdsUniforms(r) {
		return m, false
	}
	steps := strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune(".[]", c) })
	whole := member{r.Type, 0, r.Layout}
	if len(steps) > 0 && (steps[0] == r.Name || steps[0] == r.Type.Name && r.Role != lower.LooseUniform) {
		if m, found = whole.follow(steps[1:]); found {
			return m, true
		}
	}
	if r.Role == lower.LooseUniform || len(steps) == 0 {
		return m, false
	}
	return whole.follow(steps)
}

func (m member) follow(steps []string) (member, bool) {
	for _, step := range steps {
		k, err := strconv.Atoi(step)
		if m.of.Kind == lower.Struct {
			k = slices.IndexFunc(m.of.Members, func(field lower.Member) bool { return field.Name == step })
		} else if err != nil || m.of.Kind != lower.Array {
			return m, false
		}
		if k < 0 || k >= m.of.Count {
			return m, false
		}
		m = m.part(k)
	}
	return m, true
}

func (m member) part(k int) member {
	of, offset, layout := m.of.Part(k, m.layout)
	return member{of, m.offset + offset, layout}
}

// maxBlock limits one that is set by name. GPUs allow 64 KiB.
const maxBlock = 16 << 20

func (b *Bindings) setUniforms(slots []host.Slot, resources []lower.Resource) error {
	owned := make([]bool, len(resources))
	own := func(i int) ([]byte, error) {
		r := &resources[i]
		slot, size := &slots[r.FirstSlot], r.Type.Size(r.Layout)
		if size > maxBlock {
			return nil, fmt.Errorf("%s is over the limit of %d MiB", label(r), maxBlock>>20)
		}
		if !owned[i] {
			block := make([]byte, max(size, len(slot.Bytes)))
			copy(block, slot.Bytes)
			for k, bits := range r.Initial {
				binary.LittleEndian.PutUint32(block[4*k:], bits)
			}
			slot.Bytes, slot.Bound, owned[i] = block, true, true
		}
		return slot.Bytes, nil
	}
	for i := range resources {
		if r := &resources[i]; r.Role == lower.LooseUniform || isDefaultBlock(r) {
			if _, err := own(i); err != nil {
				return err
			}
		}
	}
	for _, u := range b.uniforms {
		known := false
		for i := range resources {
			m, found := find(&resources[i], u.name)
			if !found {
				continue
			}
			block, err := own(i)
			if err == nil {
				err = m.write(block, u.values, resources[i].HLSL)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", u.name, err)
			}
			known = true
		}
		if !known {
			return unknownName(u.name, "uniform", uniformNames(resources))
		}
	}
	return nil
}

// isDefaultBlock reports whether the compiler gathered loose uniforms in it.
func isDefaultBlock(r *lower.Resource) bool {
	return holdsUniforms(r) && (r.Type.Name == "gl_DefaultUniformBlock" || r.Type.Name == "$Global")
}

func (m member) write(block []byte, values []float64, hlsl bool) error {
	if len(values) > m.of.Scalars || len(values) < m.of.Scalars && m.of.Kind != lower.Array {
		return fmt.Errorf("it takes %d numbers, not %d", m.of.Scalars, len(values))
	}
	m.eachScalar(hlsl, func(kind lower.Kind, offset int) bool {
		if len(values) == 0 || offset+4 > len(block) {
			return false
		}
		binary.LittleEndian.PutUint32(block[offset:], bitsOf(values[0], kind))
		values = values[1:]
		return true
	})
	return nil
}

// eachScalar goes down the columns of the source's matrices. In HLSL those are the rows of SPIR-V's.
func (m member) eachScalar(hlsl bool, visit func(kind lower.Kind, offset int) bool) bool {
	switch {
	case m.of.IsScalar():
		return visit(m.of.Kind, m.offset)
	case m.of.Kind == lower.Matrix && hlsl:
		for k := range m.of.Scalars {
			if !m.part(k%m.of.Count).part(k/m.of.Count).eachScalar(hlsl, visit) {
				return false
			}
		}
		return true
	}
	for k := 0; k < m.of.Count && m.of.Scalars > 0; k++ {
		if !m.part(k).eachScalar(hlsl, visit) {
			return false
		}
	}
	return true
}

func bitsOf(x float64, kind lower.Kind) uint32 {
	switch {
	case kind == lower.Float:
		return math.Float32bits(float32(x))
	case kind == lower.Bool && x != 0:
		return 1
	}
	return uint32(int64(vec.Clamp(x, math.MinInt32, math.MaxUint32)))
}

func uniformNames(resources []lower.Resource) (names []string) {
	for i := range resources {
		switch r := &resources[i]; {
		case r.Role == lower.LooseUniform:
			names = append(names, r.Name)
		case holdsUniforms(r):
			for _, field := range r.Type.Members {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

// Uniforms returns, in order, the names of the blocks' members and of the other uniforms that have no initializer.
func (p *Program) Uniforms() []string {
	unset := slices.DeleteFunc(slices.Clone(p.resources), func(r lower.Resource) bool { return r.Initial != nil })
	return slices.Compact(slices.Sorted(slices.Values(uniformNames(unset))))
}

// UniformShape returns a uniform's rows and columns as its source has them: 3 and 1 for a vec3. For an array they
// are those of an element. They are 0 if there is no such uniform, or it is a structure.
func (p *Program) UniformShape(name string) (rows, columns int) {
	for i := range p.resources {
		m, found := find(&p.resources[i], name)
		if !found {
			continue
		}
		t := m.of
		for t.Kind == lower.Array {
			t = t.Elem
		}
		switch {
		case t.Kind == lower.Matrix && p.resources[i].HLSL:
			return t.Count, t.Elem.Count
		case t.Kind == lower.Matrix:
			return t.Elem.Count, t.Count
		case t.Kind != lower.Struct:
			return t.Scalars, 1
		}
	}
	return 0, 0
}
