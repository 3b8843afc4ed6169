package shuffle

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// floatSize is that of a span.Float.
var floatSize int

const vectorLen = 32 // bytes in a register

type (
	vector = reg.VecVirtual
	value  = operand.Op // a vector in a register or in memory
	memory = operand.Mem
)

var (
	pointerType = regexp.MustCompile(`\*[\w.*\[\]]+`)
	sliceType   = regexp.MustCompile(`\[\][\w.]+`)
)

// emit shows avo only the sizes of the parameters, so that it need not load their packages.
func (k kernel) emit() {
	ctx.Function(k.name + "AVX2")
	ctx.Attributes(attr.NOSPLIT)
	sizes := sliceType.ReplaceAllString(pointerType.ReplaceAllString(k.parameters, "*byte"), "[]byte")
	ctx.SignatureExpr("func(" + sizes + ")")
	loops = 0
	k.body()
	ctx.VZEROUPPER()
	ctx.RET()
}

func pointer(name string) memory   { return memory{Base: ctx.Load(ctx.Param(name), ctx.GP64())} }
func sliceBase(name string) memory { return memory{Base: ctx.Load(ctx.Param(name).Base(), ctx.GP64())} }

// double broadcasts a float64 parameter straight from memory. Avo would load it with an SSE
// instruction, and one of those among AVX's costs hundreds of cycles on Intel's processors.
func double(name string) vector {
	parameter, _ := ctx.Param(name).Resolve()
	return unary(ctx.VBROADCASTSD, parameter.Addr)
}

func broadcast(from value) vector {
	v := ctx.YMM()
	ctx.VBROADCASTSS(from, v)
	return v
}

var tables = map[string]memory{}

// table returns numbers in read-only memory. One name must always have the same ones.
func table[T uint8 | uint16 | uint32 | float64](name string, values ...T) memory {
	if _, ok := tables[name]; !ok {
		tables[name] = ctx.StaticGlobal(name)
		ctx.DataAttributes(attr.RODATA | attr.NOPTR)
		data, _ := binary.Append(nil, binary.LittleEndian, values) // these types cannot fail
		for word := range slices.Chunk(data, 8) {
			ctx.AppendDatum(operand.U64(binary.LittleEndian.Uint64(word)))
		}
	}
	return tables[name]
}

func tableOf[T uint8 | uint16](name string, length int, entry func(i int) T) memory {
	values := make([]T, length)
	for i := range values {
		values[i] = entry(i)
	}
	return table(name, values...)
}

// bits returns a vector in memory with that pattern in each lane.
func bits(pattern uint32) memory {
	return table(fmt.Sprintf("all%08x", pattern), slices.Repeat([]uint32{pattern}, vectorLen/4)...)
}

func constant(k float32) memory { return bits(math.Float32bits(k)) }

func fourDoubles(k float64) memory {
	return table(fmt.Sprintf("all%016x", math.Float64bits(k)), k, k, k, k)
}

// load returns x in a register.
func load(x value) vector {
	if v, ok := x.(vector); ok {
		return v
	}
	v := ctx.YMM()
	ctx.VMOVUPS(x, v)
	return v
}

// apply returns x op y, in the order in which Intel's manual names them.
func apply(op func(...value), x, y value) vector {
	v := ctx.YMM()
	op(y, load(x), v)
	return v
}

func and(x, y value) vector    { return apply(ctx.VANDPS, x, y) }
func or(x, y value) vector     { return apply(ctx.VORPS, x, y) }
func xor(x, y value) vector    { return apply(ctx.VXORPS, x, y) }
func addInt(x, y value) vector { return apply(ctx.VPADDD, x, y) }

func shiftLeft(x value, n uint8) vector  { return apply(ctx.VPSLLD, x, operand.U8(n)) }
func shiftRight(x value, n uint8) vector { return apply(ctx.VPSRAD, x, operand.U8(n)) }
func permute(x value, order uint8) vector {
	return apply(ctx.VPERMILPS, x, operand.U8(order))
}

func unary(op func(...value), x value) vector {
	v := ctx.YMM()
	op(x, v)
	return v
}

// choose goes by the sign bit of condition.
func choose(condition vector, yes, no value) vector {
	v := ctx.YMM()
	ctx.VBLENDVPS(condition, yes, load(no), v)
	return v
}

// store writes the components of a result.
func store(dst memory, lane reg.GPVirtual, components ...vector) {
	for i, v := range components {
		ctx.VMOVUPS(v, dst.Offset(i*floatSize).Idx(lane, 4))
	}
}

// loops numbers the labels of a function.
var loops int

// eachVector runs body on the parameter n's lanes, eight at a time and at least
// once, from the last to the first.
func eachVector(body func(lane reg.GPVirtual)) {
	lane, none := ctx.GP64(), ctx.GP64()
	ctx.Load(ctx.Param("n"), lane)
	ctx.XORQ(none, none)
	ctx.SUBQ(operand.U8(1), lane)
	ctx.CMOVQLT(none, lane)
	ctx.ANDQ(operand.I8(-8), lane)
	loops++
	label := fmt.Sprintf("vector%d", loops)
	ctx.Label(label)
	body(lane)
	ctx.SUBQ(operand.U8(8), lane)
	ctx.JGE(operand.LabelRef(label))
}
