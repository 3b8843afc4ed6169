package gltf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/regress/regress/internal/enum"
	"github.com/regress/regress/vec"
)

// maxNumbers bounds what accessors may decode to, since many can share one buffer view.
const maxNumbers = 1 << 30

// maxUnbacked bounds an accessor with no buffer view, whose count nothing else vouches for.
const maxUnbacked = 1 << 21

type componentType struct {
	size int
	top  float64 // which a normalized value is divided by
	read func([]byte) float64
}

var componentTypes = map[int]componentType{
	5120: {1, 127, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121: {1, 255, func(b []byte) float64 { return float64(b[0]) }},
	5122: {2, 32767, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	5123: {2, 65535, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	5125: {4, math.MaxUint32, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	5126: {4, 1, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
}

var typeWidths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// An array gives a component of an element.
type array func(element, component int) float64

// open checks that count elements lie within their buffer view.
func (r *reader) open(e elements, count, width int) (array, error) {
	kind, ok := componentTypes[e.ComponentType]
	if !ok {
		return nil, fmt.Errorf("%d is not a component type", e.ComponentType)
	}
	if e.BufferView == nil {
		if count < 0 || count > maxUnbacked {
			return nil, fmt.Errorf("%d elements with no buffer view are outside the limit of %d", count, maxUnbacked)
		}
		return func(int, int) float64 { return 0 }, nil
	}
	data, stride, err := r.view(*e.BufferView)
	if err != nil {
		return nil, err
	}
	size := width * kind.size
	stride = max(stride, size)
	inRange := count >= 0 && e.ByteOffset >= 0 && max(count, e.ByteOffset, stride) <= 1<<31 // so end cannot overflow
	end := e.ByteOffset + (count-1)*stride + size
	if !inRange || count > 0 && end > len(data) {
		return nil, fmt.Errorf("%d elements from byte %d do not fit in the %d bytes of bufferViews[%d]",
			count, e.ByteOffset, len(data), *e.BufferView)
	}
	return func(i, c int) float64 { return kind.read(data[e.ByteOffset+i*stride+c*kind.size:]) }, nil
}

// readAccessor returns a column for each component.
func readAccessor[T any](r *reader, a *accessor, convert func(float64) T) ([][]T, error) {
	width := typeWidths[a.Type]
	if width == 0 {
		return nil, fmt.Errorf("the type %s does not suit a mesh", enum.Quote(a.Type))
	}
	dense, err := r.open(a.elements, a.Count, width)
	if err != nil {
		return nil, err
	}
	if r.numbers += a.Count * width; r.numbers > min(maxNumbers, 1<<24+64*r.loaded) {
		return nil, errors.New("the accessors decode to far more than their buffers hold")
	}
	columns := make([][]T, width)
	for c := range columns {
		columns[c] = make([]T, a.Count)
		for i := range columns[c] {
			columns[c][i] = convert(dense(i, c))
		}
	}
	if a.Sparse == nil {
		return columns, nil
	}
	values := a.Sparse.Values
	values.ComponentType = a.ComponentType
	where, errWhere := r.open(a.Sparse.Indices, a.Sparse.Count, 1)
	what, errWhat := r.open(values, a.Sparse.Count, width)
	if errWhere != nil || errWhat != nil {
		return nil, fmt.Errorf("sparse: %w", cmp.Or(errWhere, errWhat))
	}
	for k := range a.Sparse.Count {
		i := where(k, 0)
		if !(i >= 0 && i < float64(a.Count)) {
			return nil, fmt.Errorf("sparse index %g is past its %d elements", i, a.Count)
		}
		for c := range columns {
			columns[c][int(i)] = convert(what(k, c))
		}
	}
	return columns, nil
}

func (r *reader) readFloats(a *accessor) ([][]float32, error) {
	top := componentTypes[a.ComponentType].top
	return readAccessor(r, a, func(x float64) float32 {
		if a.Normalized {
			return float32(max(x/top, -1))
		}
		return float32(x)
	})
}

// readCorners returns a primitive's indices, or counts up if it has none.
func (r *reader) readCorners(index *int, vertices int) ([]uint32, error) {
	if index == nil {
		corners := make([]uint32, vertices)
		for i := range corners {
			corners[i] = uint32(i)
		}
		return corners, nil
	}
	columns, err := once(r.indices, r.Accessors, "accessors", *index, func(a *accessor) ([][]uint32, error) {
		return readAccessor(r, a, func(x float64) uint32 { return uint32(vec.Clamp(x, 0, math.MaxUint32)) })
	})
	if err != nil {
		return nil, fmt.Errorf("indices: %w", err)
	}
	for _, corner := range columns[0] {
		if int(corner) >= vertices {
			return nil, fmt.Errorf("index %d is past the %d vertices", corner, vertices)
		}
	}
	return columns[0], nil
}
