package raster

import (
	"fmt"

	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

const (
	// chunkVertices is about how many vertices of small instances are shaded together.
	chunkVertices = 4096
	// vertexOverhead is about how many words a vertex takes besides its varyings.
	vertexOverhead = 16
	// maxInstanceWords limits the memory of one instance's vertices.
	maxInstanceWords = 1 << 28
)

// A frontEnd is the part of a binner that takes draws with a Pipeline from vertices to bins.
type frontEnd struct {
	position        span.Vec4
	pointSize       span.Float
	index, instance span.Int
	distances       [MaxClipDistances]span.Float
	inputs, outputs []span.Float

	*binner
	selection selection
	frame     *frame
	plan      *plan
	geometry  *geometry
	draw      uint32
	err       error

	// The chunk is the instances in hand. Its vertices are those of the geometry from base to end.
	base, end uint32
	// For each vertex of the chunk, as the binner's clip is.
	pointSizes    []float32
	clipDistances [MaxClipDistances][]float32
	cuts          []cutSet // empty if there are none
	// spilled says that the bins were drawn in the middle of the chunk, so earlier vertices could not be dropped.
	spilled bool
}

// forget starts a frame. A mesh may have changed since the last.
func (e *frontEnd) forget() { e.selection.mesh, e.spilled = nil, false }

// add bins a draw, a chunk at a time.
func (e *frontEnd) add(f *frame, draw int) error {
	e.frame, e.draw, e.err = f, uint32(draw), nil
	e.plan, e.geometry = &f.plans[draw], &f.shaded[draw]
	p, s := e.plan, &e.selection
	if err := s.set(p.draw.Mesh, p.Topology); err != nil {
		return fmt.Errorf("draw %d: %w", draw, err)
	}
	if err := p.checkInstance(s.count); err != nil {
		return fmt.Errorf("draw %d: %w", draw, err)
	}
	e.truncate(0)
	if len(s.corners) == 0 {
		return nil
	}
	together := max(chunkVertices/s.count, 1)
	for first := 0; first < p.Instances && e.err == nil; first += together {
		if e.spilled || e.full() {
			e.spill(0)
		}
		instances := min(together, p.Instances-first)
		e.shade(p.FirstInstance+first, instances)
		e.project()
		for i := 0; i < instances && e.err == nil; i++ {
			e.assemble(uint32(i * s.count))
		}
		e.held += instances * s.count * e.vertexBytes()
	}
	return e.err
}

func (e *frontEnd) vertexBytes() int { return 4 * (len(e.plan.Varyings) + vertexOverhead) }

func (e *frontEnd) full() bool { return e.held >= e.frame.budget }

// spill draws what has been binned, and keeps only that many vertices.
func (e *frontEnd) spill(keep uint32) {
	e.fail(e.frame.spill(e.binner, int(e.draw)))
	e.truncate(int(keep))
	e.spilled = keep > 0
}

func (e *frontEnd) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// truncate leaves the geometry with that many vertices. After its varyings come a point's own two coordinates.
func (e *frontEnd) truncate(vertices int) {
	g, arrays := e.geometry, len(e.plan.Varyings)
	if e.plan.drawsPoints() {
		arrays += 2
	}
	g.Truncate(vertices)
	g.varyings = resized(g.varyings, arrays)
	for i := range g.varyings {
		g.varyings[i] = g.varyings[i][:vertices]
	}
}

// shade runs the vertex shader over some instances, which become the chunk.
func (e *frontEnd) shade(firstInstance, instances int) {
	p, g, total := e.plan, e.geometry, instances*e.selection.count
	e.base, e.end = uint32(len(g.X)), uint32(len(g.X)+total)
	for _, arrays := range [...][][]float32{e.clip[:], e.clipDistances[:p.ClipDistances]} {
		for i := range arrays {
			arrays[i] = resized(arrays[i], total)
		}
	}
	for i := range g.varyings {
		g.varyings[i] = resized(g.varyings[i], int(e.end))
	}
	if p.drawsPoints() {
		e.pointSizes = resized(e.pointSizes, total)
	}
	e.inputs = resized(e.inputs, len(p.draw.Mesh.Attributes)+len(p.draw.Mesh.PerInstance))
	e.outputs = resized(e.outputs, len(p.Varyings))
	for start := 0; start < total && e.err == nil; start += span.Width {
		end := min(start+span.Width, total)
		e.fetch(firstInstance, start, end)
		e.run(end - start)
		e.keep(start, end)
		e.fail(e.frame.ctx.Err())
	}
}

// fetch sets the shader's inputs to some vertices of the chunk.
func (e *frontEnd) fetch(firstInstance, start, end int) {
	s, mesh := &e.selection, e.plan.draw.Mesh
	vertex, instance := start%s.count, firstInstance+start/s.count
	indices, oneInstance := e.index.Resize(end-start), vertex+end-start <= s.count
	if oneInstance && len(s.gapped) == 0 { // as in most large meshes
		first := s.index(vertex)
		e.index.Add(e.index.Load(laneNumbers[:len(indices)]), e.instance.Set(int32(first)))
		for i, attribute := range mesh.Attributes {
			e.inputs[i].Load(attribute[first:][:len(indices)])
		}
		e.instance.Set(int32(instance))
	} else {
		instances := e.instance.Resize(len(indices))
		for i := range indices {
			indices[i], instances[i] = int32(s.index(vertex)), int32(instance)
			if vertex++; vertex == s.count {
				vertex, instance = 0, instance+1
			}
		}
		for i, attribute := range mesh.Attributes {
			gather(&e.inputs[i], attribute, &e.index)
		}
	}
	for i, attribute := range mesh.PerInstance {
		gather(&e.inputs[len(mesh.Attributes)+i], attribute, &e.instance)
	}
}

var laneNumbers = func() (numbers [span.Width]int32) {
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}()

func gather(dst *span.Float, values []float32, indices *span.Int) {
	lanes := dst.Resize(indices.Len())
	for i := range lanes {
		lanes[i] = values[indices.At(i)]
	}
}

// run calls the shader. What it does not set must not be left over from other vertices.
func (e *frontEnd) run(lanes int) {
	distances := e.distances[:e.plan.ClipDistances]
	zero(e.position[:])
	zero(e.outputs)
	zero(distances)
	e.stack.Release(0)
	e.vertices = Vertices{
		Attributes: e.inputs, Position: &e.position, Varyings: e.outputs, Stack: &e.stack,
		Index: &e.index, Instance: &e.instance, PointSize: e.pointSize.Set(1), ClipDistances: distances, lanes: lanes,
	}
	e.plan.draw.Vertex(&e.vertices)
	e.fail(e.vertices.err)
}

func zero(spans []span.Float) {
	for i := range spans {
		spans[i].Set(0)
	}
}

// keep stores the shader's outputs.
func (e *frontEnd) keep(start, end int) {
	for i := range e.clip {
		e.vertices.Position[i].Store(e.clip[i][start:end])
	}
	for i := range e.outputs {
		e.vertices.Varyings[i].Store(e.geometry.varyings[i][e.base:][start:end])
	}
	for i := range e.plan.ClipDistances {
		const farthest = 0x1p127 // which keeps sums of them finite
		e.distances[i].Clamp(&e.distances[i], -farthest, farthest).Store(e.clipDistances[i][start:end])
	}
	if e.plan.drawsPoints() {
		e.pointSize.Clamp(&e.pointSize, 1, MaxPointSize).Store(e.pointSizes[start:end])
	}
}

// project divides the chunk's vertices by w, and finds the planes that cut them off from their triangles.
func (e *frontEnd) project() {
	p, g := e.plan, e.geometry
	whole := g.Append(&e.clip, 0, p.window)
	if p.Viewport.MinDepth != 0 || p.Viewport.MaxDepth != 1 {
		for i := e.base; i < e.end; i++ {
			g.Depth[i] = p.Viewport.depth(g.Depth[i])
		}
	}
	e.cuts = e.cuts[:0]
	if p.Topology.corners() == 3 && (!whole || p.ClipDistances > 0) {
		for i := range e.end - e.base {
			e.cuts = append(e.cuts, e.cutsOf(i, p.guard))
		}
	}
}

func (v *Viewport) depth(z float32) float32 { return vec.Lerp(v.MinDepth, v.MaxDepth, z) }
