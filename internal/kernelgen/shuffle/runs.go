package shuffle

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of kernel.Run.
const (
	runStart, runEnd, runVertex, runOrigin, runGradients = 0, 4, 8, 20, 28
	runSize                                              = 44
	tileShift                                            = 6
)

// eachRun calls setUp for each run, and what that returns for each of the
// run's vectors. Two vectors a turn finish most triangles with no branch missed.
func eachRun(setUp func(run memory) func(lane reg.GPVirtual)) {
	run, left := sliceBase("runs"), ctx.Load(ctx.Param("runs").Len(), ctx.GP64())
	ctx.Label("run")
	body, lane := setUp(run), ctx.GP64()
	ctx.MOVL(run.Offset(runStart), lane.As32())
	ctx.Label("vector")
	for range 2 {
		body(lane)
		ctx.ADDQ(operand.U8(8), lane)
	}
	ctx.CMPL(lane.As32(), run.Offset(runEnd))
	ctx.JLT(operand.LabelRef("vector"))
	ctx.ADDQ(operand.U8(runSize), run.Base)
	ctx.DECQ(left)
	ctx.JNZ(operand.LabelRef("run"))
}

func locate() {
	dst, pixels, dx, dy := pointer("dst"), pointer("pixels"), scalar("dx"), scalar("dy")
	eachRun(func(run memory) func(reg.GPVirtual) {
		x0, y0 := sub(broadcast(run.Offset(runOrigin)), dx), sub(broadcast(run.Offset(runOrigin+4)), dy)
		var g [4]vector
		for i := range g {
			g[i] = broadcast(run.Offset(runGradients + 4*i))
		}
		return func(lane reg.GPVirtual) {
			p := unary(ctx.VPMOVZXWD, pixels.Idx(lane, 2))
			x, y := sub(toFloat(and(p, bits(1<<tileShift-1))), x0), sub(toFloat(shiftRight(p, tileShift)), y0)
			store(dst, lane, add(mul(x, g[0]), mul(y, g[1])), add(mul(x, g[2]), mul(y, g[3])))
		}
	})
}

// blend emits a loop that weighs the attribute at each run's vertices, and
// stores what finish makes of that sum, the weights and the vertices' values.
func blend(finish func(sum, u, v vector, corner [3]vector) []vector) {
	dst, weights, attribute := pointer("dst"), pointer("weights"), sliceBase("attribute")
	eachRun(func(run memory) func(reg.GPVirtual) {
		var corner [3]vector
		for i := range corner {
			vertex := ctx.GP64()
			ctx.MOVL(run.Offset(runVertex+4*i), vertex.As32())
			corner[i] = broadcast(attribute.Idx(vertex, 4))
		}
		b, c := sub(corner[1], corner[0]), sub(corner[2], corner[0])
		return func(lane reg.GPVirtual) {
			u, v := load(weights.Idx(lane, 4)), load(weights.Offset(floatSize).Idx(lane, 4))
			store(dst, lane, finish(add(add(corner[0], mul(u, b)), mul(v, c)), u, v, corner)...)
		}
	})
}

func interpolate() {
	blend(func(sum, _, _ vector, _ [3]vector) []vector { return []vector{sum} })
}

func correct() {
	blend(func(sum, u, v vector, corner [3]vector) []vector {
		scale := div(constant(1), sum)
		return []vector{mul(mul(u, corner[1]), scale), mul(mul(v, corner[2]), scale)}
	})
}
