package shader

import (
	"context"
	"fmt"

	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/lower"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

// Limits on a dispatch, which are those of desktop GPUs.
const (
	maxInvocations = 1024  // in a workgroup
	maxGroups      = 65535 // along each axis
)

// A Kernel is a compute shader that is ready to run. It is safe for concurrent use.
type Kernel struct{ stage *stage }

// NewKernel prepares a compute shader.
func NewKernel(compute Shader, options Options) (*Kernel, error) {
	s, err := newStage(compute, Compute, &options, 0)
	if err != nil {
		return nil, err
	}
	if _, err := s.Finish(lower.Interface{Wanted: func(lower.Port) bool { return false }}); err != nil {
		return nil, s.wrap(err)
	}
	x, y, z := s.LocalSize[0], s.LocalSize[1], s.LocalSize[2]
	if min(x, y, z) < 1 || max(x, y, z) > maxInvocations || x*y*z > maxInvocations {
		return nil, s.wrap(fmt.Errorf("a workgroup of %d x %d x %d is outside the limits of 1 to %d invocations",
			x, y, z, maxInvocations))
	}
	return &Kernel{s}, s.checkBuiltIns(func(b spirv.BuiltIn) bool {
		return b >= spirv.NumWorkgroups && b <= spirv.LocalInvocationIndex
	})
}

// A dispatch numbers its invocations within workgroups, and those in reading order.
type dispatch struct {
	*stage
	groups    [3]int
	groupSize int64
}

// Dispatch runs x by y by z workgroups. Their spans of invocations go one after another, on one goroutine, so
// even a shader with a race in it always gives the same bytes.
func (k *Kernel) Dispatch(ctx context.Context, bindings *Bindings, x, y, z int) error {
	s := k.stage
	if min(x, y, z) < 0 || max(x, y, z) > maxGroups {
		return s.wrap(fmt.Errorf("%d x %d x %d workgroups are outside the limits of 0 to %d a side",
			x, y, z, maxGroups))
	}
	resources, err := bindings.resolve(s.options, s.Resources)
	if err != nil {
		return s.wrap(err)
	}
	d := dispatch{s, [3]int{x, y, z}, int64(s.LocalSize[0] * s.LocalSize[1] * s.LocalSize[2])}
	total, together := int64(x)*int64(y)*int64(z)*d.groupSize, int64(span.Width)
	if s.Barriers || s.SharedBytes > 0 {
		together = d.groupSize
	}
	shared := make([]byte, s.SharedBytes)
	machines := make([]*ir.Machine, (together+span.Width-1)/span.Width)
	for i := range machines {
		m := s.Code.NewMachine()
		s.setUp(&m.Host)
		m.Host.Resources, m.Host.Shared, m.Host.Context = resources, shared, ctx
		m.Prepare()
		machines[i] = m
	}
	for first := int64(0); first < total && err == nil; first += together {
		clear(shared)
		err = d.run(machines, first, min(first+together, total))
	}
	return s.wrap(err)
}

// run takes turns among the machines of some invocations, from one barrier to the next.
func (d *dispatch) run(machines []*ir.Machine, first, end int64) error {
	for i, m := range machines {
		from := first + int64(i*span.Width)
		d.start(m, from, int(min(end-from, span.Width)))
	}
	for running := machines; len(running) > 0; {
		var paused []*ir.Machine
		for _, m := range running {
			if !m.Run() {
				paused = append(paused, m)
			}
			if m.Host.Err != nil {
				return m.Host.Err
			}
		}
		running = paused
	}
	return nil
}

func (d *dispatch) start(m *ir.Machine, first int64, lanes int) {
	m.Start(lanes)
	m.Host.Where = func(lane int) [3]int { return d.builtIn(spirv.GlobalInvocationID, first+int64(lane)) }
	for k, number := range d.Code.Inputs {
		port, values := d.Inputs[number], m.Input(k).AsInt().Resize(lanes)
		for lane := range values {
			values[lane] = int32(d.builtIn(port.BuiltIn, first+int64(lane))[port.Index%3])
		}
	}
}

func (d *dispatch) builtIn(which spirv.BuiltIn, invocation int64) (id [3]int) {
	coordinates := func(index int64, size [3]int) [3]int {
		width, height := int64(size[0]), int64(size[1])
		return [3]int{int(index % width), int(index / width % height), int(index / width / height)}
	}
	switch which {
	case spirv.NumWorkgroups:
		return d.groups
	case spirv.WorkgroupSize:
		return d.LocalSize
	case spirv.WorkgroupID:
		return coordinates(invocation/d.groupSize, d.groups)
	case spirv.LocalInvocationID:
		return coordinates(invocation%d.groupSize, d.LocalSize)
	case spirv.LocalInvocationIndex:
		return [3]int{int(invocation % d.groupSize)}
	}
	group, local := d.builtIn(spirv.WorkgroupID, invocation), d.builtIn(spirv.LocalInvocationID, invocation)
	for k := range id {
		id[k] = group[k]*d.LocalSize[k] + local[k]
	}
	return id
}
