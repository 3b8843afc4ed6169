package scene

import (
	"fmt"
	"math"

	"github.com/regress/regress/scene/internal/gltf"
	"github.com/regress/regress/vec"
)

// Camera says where a model is seen from.
type Camera struct {
	// Index counts the scene's cameras in the order of their nodes, parents first.
	// With -1, or if it has none, the model is framed.
	Index int     `key:"index" range:"-1 1000000"`
	Yaw   float32 `key:"yaw" range:"-360 360"` // when framing: degrees round from +Z towards +X
	Pitch float32 `key:"pitch" range:"-89 89"` // and up
}

// framingFov is the vertical field of view when framing, and of the sky behind a parallel projection.
const framingFov = 35 * degree

// A viewpoint is a camera that is ready to draw with.
type viewpoint struct {
	view, projection vec.Mat4
	eye              vec.Vec3
	orthographic     bool
	fovY             float32
}

// corners returns the corners of each part's bounding box, in world space.
func corners(parts []gltf.Part) (points []vec.Vec3) {
	for _, p := range parts {
		for i := range 8 { // each bit picks the least or the greatest of one coordinate
			pick := vec.V3(float32(i&1), float32(i>>1&1), float32(i>>2))
			corner := p.World.Apply(p.Min.Add(p.Max.Sub(p.Min).Mul(pick)).Vec4(1)).XYZ()
			if vec.Finite(corner.Dot(corner)) {
				points = append(points, corner)
			}
		}
	}
	return points
}

// extent returns the least and greatest of each coordinate of the points, once m is applied.
func extent(points []vec.Vec3, m vec.Mat4) (lo, hi vec.Vec3) {
	for i, p := range points {
		p = m.Apply(p.Vec4(1)).XYZ()
		if i == 0 {
			lo, hi = p, p
		}
		lo = vec.V3(min(lo.X, p.X), min(lo.Y, p.Y), min(lo.Z, p.Z))
		hi = vec.V3(max(hi.X, p.X), max(hi.Y, p.Y), max(hi.Z, p.Z))
	}
	return lo, hi
}

func (c Camera) viewpoint(model *gltf.Model, aspect float32) (viewpoint, error) {
	points := corners(model.Parts)
	if c.Index < 0 || c.Index == 0 && len(model.Cameras) == 0 {
		return c.frame(points, aspect), nil
	} else if c.Index >= len(model.Cameras) {
		return viewpoint{}, fmt.Errorf("camera.index is %d, but the scene has %d cameras", c.Index, len(model.Cameras))
	}
	source := model.Cameras[c.Index]
	columns := source.World.Transpose()
	v := viewpoint{eye: columns[3].XYZ(), orthographic: source.Orthographic, fovY: framingFov}
	v.view = vec.Translation(v.eye.Scale(-1))
	v.view = vec.LookAt(vec.Vec3{}, columns[2].XYZ().Scale(-1), columns[1].XYZ()).Mul(v.view) // which drops any scale
	if source.Orthographic {
		v.projection = vec.Orthographic(2*source.HalfHeight*aspect, 2*source.HalfHeight, source.Near, source.Far)
		return v, nil
	}
	// Planes that hug the model clip the same things, and leave depth more precision.
	lo, hi := extent(points, v.view)
	near := max(source.Near, -hi.Z/2)
	far := max(-2*lo.Z, 2*near)
	if source.Far > near {
		far = min(far, source.Far)
	} else if source.Far != 0 {
		near, far = source.Near, source.Far
	}
	v.fovY, v.projection = source.FovY, vec.Perspective(source.FovY, aspect, near, far)
	return v, nil
}

// frame backs away from the middle of the points until they all show.
func (c Camera) frame(points []vec.Vec3, aspect float32) viewpoint {
	const margin = 1.08                                    // leaves a little room round the model
	const leastSize = math.SmallestNonzeroFloat32 * 0x1p60 // so that a model of one point still has a projection
	back := towards(90-c.Yaw, c.Pitch)
	turn := vec.LookAt(vec.Vec3{}, back.Scale(-1), vec.Vec3{Y: 1})
	lo, hi := extent(points, turn)
	middle, size := lo.Lerp(hi, 0.5), max(hi.Sub(lo).Length(), leastSize)
	sin, cos := vec.SinCos[float32](framingFov / 2)
	distance := hi.Z - middle.Z + float32(size/16) // the eye stays in front of the nearest point
	for _, p := range points {
		p = turn.Apply(p.Vec4(1)).XYZ().Sub(middle)
		distance = max(distance, p.Z+margin*max(vec.Abs(p.X)/aspect, vec.Abs(p.Y))*cos/sin)
	}
	offset := middle.Add(vec.Vec3{Z: distance})
	return viewpoint{
		view:       vec.Translation(offset.Scale(-1)).Mul(turn),
		projection: vec.Perspective(framingFov, aspect, (offset.Z-hi.Z)/2, 2*(offset.Z-lo.Z)),
		eye:        turn.Transpose().Apply(offset.Vec4(1)).XYZ(), fovY: framingFov,
	}
}
