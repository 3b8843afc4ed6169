package scene

import (
	"math"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// The built-in environment is a tiled terrace at dusk. Each part is there to
// expose a kind of fault: tiles and windows show a wrong level of detail, the
// lights show clamping, and no two sides match, which shows turns and mirrors.
// The numbers below only shape its look, and model nothing.
// The references in testdata were drawn under it and must be redrawn if it changes.
const (
	terraceWidth  = 1024
	terraceHeight = terraceWidth / 2
	degree        = math.Pi / 180
	pixelAngle    = 360.0 / terraceWidth // in degrees
)

// A bearing is a direction, with its azimuth (from +X towards +Z, -180 to 180)
// and elevation in degrees. The viewer is at azimuth 90.
type bearing struct {
	dir                vec.Vec3
	azimuth, elevation float32
}

func towards(azimuth, elevation float32) vec.Vec3 {
	z, x := vec.SinCos(azimuth * degree)
	y, flat := vec.SinCos(elevation * degree)
	return vec.V3(x*flat, y, z*flat)
}

// paintTerrace returns the built-in panorama before it is rounded to RGBE.
func paintTerrace() *texture.Image {
	img := texture.NewImage(terraceWidth, terraceHeight)
	var compass [terraceWidth]bearing
	for x := range compass {
		azimuth := float32((float32(x)+0.5)*pixelAngle) - 180
		compass[x] = bearing{dir: towards(azimuth, 0), azimuth: azimuth}
	}
	parallel.For(terraceHeight, func(y int) {
		elevation := 90 - float32((float32(y)+0.5)*pixelAngle)
		up, flat := vec.SinCos(elevation * degree)
		for x, b := range compass {
			b.dir, b.elevation = vec.V3(b.dir.X*flat, up, b.dir.Z*flat), elevation
			var colour vec.Vec3
			if elevation > 0 {
				colour = skyline(b, sky(b.dir))
			} else {
				colour = tiles(b.dir)
			}
			img.Row(y)[x] = lamps(b, colour).Vec4(1)
		}
	})
	return img
}

var sunDirection = towards(38, 27)

func sky(d vec.Vec3) vec.Vec3 {
	sunward := square(float32(d.Dot(sunDirection)+1) * 0.5)
	horizon := vec.V3(0.42, 0.36, 0.62).Lerp(vec.V3(1.5, 0.8, 0.36), sunward)
	colour := vec.V3(0.1, 0.26, 0.75).Lerp(horizon, square(square(1-d.Y)))

	p := d.Scale(2.6 / (d.Y + 0.22)) // on the cloud layer
	density := vec.Lerp(noise(p.X, p.Z), vec.Lerp(noise(p.X*2.7, p.Z*2.7), noise(p.X*7.1, p.Z*7.1), 0.33), 0.42)
	cloud := vec.V3(0.62, 0.6, 0.78).Lerp(vec.V3(1.9, 1.4, 1.05), sunward)
	colour = colour.Lerp(cloud, smoothstep(density, 0.5, 0.72)*smoothstep(d.Y, 0.05, 0.3))

	glow := 0.004 / (1.004 - d.Dot(sunDirection))
	return colour.Add(vec.V3(2.2, 1.4, 0.6).Scale(glow))
}

// skyline puts hills all round, and a town on the viewer's side, in front of the sky.
func skyline(b bearing, colour vec.Vec3) vec.Vec3 {
	if b.elevation > 30 {
		return colour
	}
	ridge := vec.Lerp(1, 19, vec.Lerp(noise(b.dir.X*2.3, b.dir.Z*2.3), noise(b.dir.X*11, b.dir.Z*11), 0.2))
	hill := vec.V3(0.16, 0.3, 0.2).Lerp(vec.V3(0.04, 0.09, 0.14), b.elevation/ridge)
	colour = colour.Lerp(hill, coverage(ridge-b.elevation))
	if b.azimuth < 60 || b.azimuth > 170 {
		return colour
	}
	plot := vec.Floor(b.azimuth / 10)
	wall := vec.V3(0.05, 0.04, 0.07).Lerp(vec.V3(0.36, 0.14, 0.1), hash(plot, 3))
	column, floor := b.azimuth*0.3, b.elevation/3.5
	if lit := hash(vec.Floor(column), vec.Floor(floor)); lit > 0.45 {
		pane := coverage(min(0.27-offCentre(column), 0.27-offCentre(floor)) * 3.4)
		wall = wall.Lerp(vec.V3(3, 2.1, 0.8).Scale(square(lit)), pane)
	}
	height := 3.5 * vec.Floor(vec.Lerp(2, 8, hash(plot, 7)))
	return colour.Lerp(wall, coverage(float32(height)-b.elevation))
}

// tiles is a chequered floor, laid askew, that changes colour from side to side.
func tiles(d vec.Vec3) vec.Vec3 {
	p := d.Scale(2.2 / -d.Y)
	s, t := p.Dot(vec.V3(0.92, 0, 0.39))+0.3, p.Dot(vec.V3(-0.39, 0, 0.92))+0.15
	footprint := 2.2 * pixelAngle * degree / square(d.Y) // of a pixel, in tiles
	wave := func(x float32) float32 { return vec.Clamp((offCentre(x/2)-0.25)*4/footprint, -1, 1) }
	dark := vec.V3(0.02, 0.1, 0.13).Lerp(vec.V3(0.22, 0.04, 0.03), smoothstep(d.Dot(vec.V3(0.8, 0, -0.6)), -0.6, 0.6))
	return dark.Lerp(vec.V3(0.55, 0.5, 0.42), vec.Lerp(0.5, 1, wave(s)*wave(t)))
}

// A lamp is a glowing disc, or a ring if it has a hole. Radii are in degrees.
type lamp struct {
	dir          vec.Vec3
	hole, radius float32
	colour       vec.Vec3
}

var roundLamps = []lamp{
	{sunDirection, 0, 5, vec.V3(50, 42, 30)},
	{towards(-155, 21), 9, 12, vec.V3(11, 0.3, 7)},
	{towards(-62, 42), 0, 4, vec.V3(0.4, 14, 36)},
	{towards(72, -24), 0, 2.5, vec.V3(30, 0.4, 0.2)},
	{towards(97, -33), 0, 2, vec.V3(0.3, 26, 0.6)},
	{towards(118, -17), 0, 1.6, vec.V3(0.3, 0.6, 40)},
}

func lamps(b bearing, colour vec.Vec3) vec.Vec3 {
	for _, l := range roundLamps {
		if b.dir.Dot(l.dir) > 0.97 { // within 14 degrees, which is more than any lamp's radius
			distance := b.dir.Sub(l.dir).Length() / degree
			cover := coverage(l.radius - distance)
			if l.hole > 0 {
				cover *= coverage(distance - l.hole)
			}
			colour = colour.Lerp(l.colour, cover)
		}
	}
	if across, up := (b.azimuth-112)/13, (b.elevation-36)/10; across > 0 && across < 3 && up > 0 && up < 2 {
		pane := coverage(min((0.42-offCentre(across))*13, (0.42-offCentre(up))*10))
		colour = vec.V3(0.02, 0.02, 0.03).Lerp(vec.V3(8, 9.5, 11), pane) // a skylight of six panes
	}
	strip := coverage(min(1.6-vec.Abs(b.azimuth+18), 20-vec.Abs(b.elevation-8)))
	return colour.Lerp(vec.V3(0.3, 9, 0.7), strip)
}

func square(x float32) float32 { return float32(x * x) }

// offCentre is the distance from x to the middle of its unit cell.
func offCentre(x float32) float32 { return vec.Abs(float32(x) - vec.Floor(x) - 0.5) }

// coverage is the share of a pixel that a shape covers, given the degrees from
// the pixel's centre to the shape's edge.
func coverage(depth float32) float32 { return vec.Clamp(float32(depth/pixelAngle)+0.5, 0, 1) }

// smoothstep is GLSL's, with x first.
func smoothstep(x, from, to float32) float32 {
	t := vec.Clamp((x-from)/(to-from), 0, 1)
	return float32(t * t * (3 - float32(2*t)))
}

// hash maps a pair of whole numbers to a number in [0, 1). Its multipliers are the golden ratio and those of
// MurmurHash3's finalizer, and its top 24 bits fit a float exactly.
func hash(x, y float32) float32 {
	h := uint32(int32(x))*0x9e3779b1 ^ uint32(int32(y))*0x85ebca6b
	h = (h ^ h>>15) * 0xc2b2ae35
	return float32(float32((h^h>>13)>>8) / (1 << 24))
}

// noise blends the hashes of the four nearest lattice points.
func noise(x, y float32) float32 {
	i, j := vec.Floor(x), vec.Floor(y)
	s, t := smoothstep(float32(x)-i, 0, 1), smoothstep(float32(y)-j, 0, 1)
	return vec.Lerp(vec.Lerp(hash(i, j), hash(i+1, j), s), vec.Lerp(hash(i, j+1), hash(i+1, j+1), s), t)
}
