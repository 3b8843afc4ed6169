package shader

import (
	"github.com/regress/regress/raster"
	"github.com/regress/regress/shader/internal/lower"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

type vertexRunner struct {
	runner
	vertices *raster.Vertices
}

func newVertexRunner(p *Program) *vertexRunner {
	r := &vertexRunner{runner: runner{Machine: p.vertex.Code.NewMachine(), Program: p}}
	p.vertex.setUp(&r.Host)
	r.Host.Where = func(lane int) [3]int {
		return [3]int{int(r.vertices.Index.At(lane)), int(r.vertices.Instance.At(lane))}
	}
	return r
}

var vertexBuiltIns = map[spirv.BuiltIn]func(r *vertexRunner, dst *span.Int){
	spirv.VertexIndex:   func(r *vertexRunner, dst *span.Int) { dst.Copy(r.vertices.Index) },
	spirv.VertexID:      func(r *vertexRunner, dst *span.Int) { dst.Copy(r.vertices.Index) },
	spirv.InstanceIndex: func(r *vertexRunner, dst *span.Int) { dst.Copy(r.vertices.Instance) },
	spirv.InstanceID: func(r *vertexRunner, dst *span.Int) {
		dst.Sub(r.vertices.Instance, dst.Set(int32(r.drawing.pipeline.FirstInstance)))
	},
}

func (r *vertexRunner) shade(d *drawing, v *raster.Vertices) {
	r.vertices = v
	r.start(d, v.Len())
	s := r.vertex
	for k, number := range s.Code.Inputs {
		switch in := &s.Inputs[number]; {
		case in.IsBuiltIn:
			vertexBuiltIns[in.BuiltIn](r, r.Input(k).AsInt())
		case d.columns[k] >= 0:
			r.Lend(k, &v.Attributes[d.columns[k]])
		case in.Component != 3:
			r.Input(k).Set(0)
		case in.Kind == lower.Float:
			r.Input(k).Set(1)
		default:
			r.Input(k).AsInt().Set(1)
		}
	}
	r.Run()
	if r.Host.Err != nil {
		v.Fail(s.wrap(r.Host.Err))
		return
	}
	r.deliver(v)
}

func (r *vertexRunner) deliver(v *raster.Vertices) {
	for k, out := range r.vertex.Outputs {
		switch {
		case !out.IsBuiltIn:
		case out.BuiltIn == spirv.Position:
			v.Position[out.Index].Copy(r.Output(k))
		case out.BuiltIn == spirv.PointSize:
			v.PointSize.Copy(r.Output(k))
		default:
			v.ClipDistances[out.Index].Copy(r.Output(k))
		}
	}
	for varying, k := range r.feeds {
		if k >= 0 {
			v.Varyings[varying].Copy(r.Output(k))
		}
	}
	y, z, w := &v.Position[1], &v.Position[2], &v.Position[3]
	if r.options.Dialect != Vulkan {
		y.Neg(y)
	}
	if r.options.Dialect == OpenGL {
		z.Affine(z.Add(z, w), 0.5, 0)
	}
}
