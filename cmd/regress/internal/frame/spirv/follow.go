package spirv

import (
	"math"
	"slices"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

const (
	maxWork  = 1 << 23 // instructions followed in a module
	maxDepth = 64
	maxReads = 1024
)

// A value is what an id is known to hold: an image, a sampler or both, or the number 0.
type value struct {
	name           string
	image, sampler Place
	resource, zero bool
}

// A lookup is one of the image instructions.
type lookup struct {
	lookups  frame.Lookups
	operands int // where the mask of an explicit LOD's image operands is
}

var lookups = func() map[uint32]lookup {
	const sparse = 305 - 87 // the sparse forms come in the same order
	table := map[uint32]lookup{}
	for op, l := range map[uint32]lookup{
		87: {frame.ByGradients, 0}, 88: {0, 4}, 89: {frame.ByGradients | frame.Compared, 0}, 90: {frame.Compared, 5},
		91: {frame.ByGradients, 0}, 92: {0, 4}, 93: {frame.ByGradients | frame.Compared, 0}, 94: {frame.Compared, 5},
		95: {frame.Fetched, 0}, 96: {frame.AtBase, 0}, 97: {frame.AtBase | frame.Compared, 0},
	} {
		table[op], table[op+sparse] = l, l
	}
	return table
}()

// A walk follows resources from an entry point. A function is followed again for each call that passes it one,
// so that the pairs of different calls do not mix.
type walk struct {
	*parsed
	shader  Shader
	visited map[uint32]bool
	values  map[uint32]value
}

func (p *parsed) follow(function uint32) *Shader {
	w := walk{parsed: p, shader: Shader{Curves: p.curves}, visited: map[uint32]bool{}, values: map[uint32]value{}}
	w.enter(function, nil, 0)
	return &Shader{w.shader.Reads, w.shader.Stores, w.shader.Curves}
}

func (w *walk) value(id uint32) value {
	if w.resources[id] {
		return value{name: w.names[id], image: w.places[id], sampler: w.places[id], resource: true}
	}
	if bits, constant := w.constants[id]; constant {
		return value{zero: bits<<1 == 0}
	}
	return w.values[id]
}

func (w *walk) enter(function uint32, args []value, depth int) {
	if !slices.ContainsFunc(args, func(v value) bool { return v.resource }) {
		if w.visited[function] {
			return
		}
		w.visited[function], args = true, nil
	}
	for _, in := range w.functions[function] {
		w.work++
		switch {
		case w.work > maxWork || depth > maxDepth:
			return
		case in.op == opFunctionParameter:
			delete(w.values, in.at(1))
			if len(args) > 0 {
				w.values[in.at(1)], args = args[0], args[1:]
			}
		case in.op == opFunctionCall:
			var passed []value
			for _, id := range in.operands[min(3, len(in.operands)):] {
				passed = append(passed, w.value(id))
			}
			w.work += len(passed)
			w.enter(in.at(2), passed, depth+1)
		default:
			w.step(in)
		}
	}
}

func (w *walk) step(in instruction) {
	result, from := in.at(1), w.value(in.at(2))
	switch in.op {
	case opLoad, opCopyObject, opBitcast, opConvertSToF:
		w.values[result] = from
	case opStore: // a variable that is 0 here may be a loop's counter
		if stored := w.value(in.at(1)); stored.resource {
			w.values[in.at(0)] = stored
		}
	case opAccessChain, opInBoundsAccessChain:
		from.image.Element = AnyElement
		if index, constant := w.constants[in.at(3)]; constant {
			from.image.Element = int(index & math.MaxInt32)
		}
		from.sampler = from.image
		w.values[result] = from
	case opSampledImage:
		from.sampler = w.value(in.at(3)).sampler
		w.values[result] = from
	case opImage:
		from.sampler = from.image
		w.values[result] = from
	case opImageWrite:
		image := w.value(in.at(0))
		if image.resource && len(w.shader.Stores) < maxReads && !slices.Contains(w.shader.Stores, image.image) {
			w.shader.Stores = append(w.shader.Stores, image.image)
		}
	}
	if l, isLookup := lookups[in.op]; isLookup && from.resource {
		w.read(from, l.lookups|w.levelOf(in, l.operands))
	}
}

func (w *walk) levelOf(in instruction, mask int) frame.Lookups {
	switch {
	case mask == 0:
		return 0
	case in.at(mask)&operandLOD == 0:
		return frame.ByGradients
	case w.value(in.at(mask + 1)).zero:
		return frame.AtBase
	}
	return frame.AtLevel
}

func (w *walk) read(v value, how frame.Lookups) {
	reads := w.shader.Reads
	i := slices.IndexFunc(reads, func(r Read) bool { return r.Image == v.image && r.Sampler == v.sampler })
	switch {
	case i >= 0:
		reads[i].Lookups |= how
	case len(reads) < maxReads:
		w.shader.Reads = append(reads, Read{v.name, v.image, v.sampler, how})
	}
}
