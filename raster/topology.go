package raster

import (
	"bytes"
	"fmt"
	"slices"
)

// maxBareIndex limits the indices of a mesh with no attributes to those that every Vulkan device takes.
const maxBareIndex = 1<<24 - 1

// corners returns how many vertices a primitive has.
func (t Topology) corners() int {
	switch t {
	case PointList:
		return 1
	case LineList, LineStrip:
		return 2
	}
	return 3
}

func (t Topology) isList() bool { return t == TriangleList || t == LineList || t == PointList }

// whole returns how many of that many vertices are in complete primitives.
func (t Topology) whole(vertices int) int {
	if t.isList() || vertices < t.corners() {
		return vertices - vertices%t.corners()
	}
	return vertices
}

// unroll appends a strip or a fan as a list, with each primitive's provoking vertex first.
func (t Topology) unroll(list, v []uint32) []uint32 {
	for i := range len(v) - t.corners() + 1 {
		switch t {
		case LineStrip:
			list = append(list, v[i], v[i+1])
		case TriangleStrip:
			list = append(list, v[i], v[i+1+i%2], v[i+2-i%2])
		case TriangleFan:
			list = append(list, v[i+1], v[i+2], v[0])
		}
	}
	return list
}

// A selection is the vertices that one instance of a draw uses, numbered from 0, and its primitives.
type selection struct {
	mesh     *Mesh
	topology Topology

	count   int
	gapped  []uint32 // each vertex's index after Mesh.First; empty if the indices leave no gaps
	corners []uint32 // as a list

	used                     []byte
	numbers, order, unrolled []uint32
}

// set keeps what it has if the mesh is the same.
func (s *selection) set(m *Mesh, t Topology) error {
	if s.mesh == m && s.topology == t {
		return nil
	}
	s.mesh, s.gapped = nil, s.gapped[:0]
	if m.Indices == nil {
		s.countUp(t.whole(m.Count))
	} else if err := s.follow(m, m.Indices[:t.whole(len(m.Indices))]); err != nil {
		return err
	}
	if !t.isList() {
		s.unrolled = t.unroll(s.unrolled[:0], s.corners)
		s.corners = s.unrolled
	}
	s.mesh, s.topology = m, t
	return nil
}

func (s *selection) countUp(count int) {
	s.order = resized(s.order, count)
	for i := range s.order {
		s.order[i] = uint32(i)
	}
	s.count, s.corners = count, s.order
}

// follow leaves out the vertices that no index names, since shading them could have side effects.
func (s *selection) follow(m *Mesh, indices []uint32) error {
	size := 0
	if len(m.Attributes) > 0 {
		size = max(len(m.Attributes[0])-m.First, 0)
	} else if len(indices) > 0 {
		greatest := slices.Max(indices)
		if greatest > maxBareIndex {
			return fmt.Errorf("index %d is over the limit of %d for a mesh with no attributes", greatest, maxBareIndex)
		}
		size = int(greatest) + 1
	}
	s.used = resized(s.used, size)
	used := s.used
	clear(used)
	for _, index := range indices {
		if uint(index) >= uint(len(used)) {
			return fmt.Errorf("index %d is past the mesh's %d vertices", int(index)+m.First, len(m.Attributes[0]))
		}
		used[index] = 1
	}
	s.count, s.corners = size, indices
	if bytes.IndexByte(used, 0) >= 0 {
		s.closeGaps(indices)
	}
	return nil
}

func (s *selection) closeGaps(indices []uint32) {
	s.numbers, s.order = resized(s.numbers, len(s.used)), resized(s.order, len(indices))
	for place, used := range s.used {
		if used != 0 {
			s.numbers[place] = uint32(len(s.gapped))
			s.gapped = append(s.gapped, uint32(place))
		}
	}
	for i, index := range indices {
		s.order[i] = s.numbers[index]
	}
	s.count, s.corners = len(s.gapped), s.order
}

// index returns a vertex's index in the mesh.
func (s *selection) index(vertex int) int {
	if len(s.gapped) > 0 {
		vertex = int(s.gapped[vertex])
	}
	return s.mesh.First + vertex
}
