package fit

import (
	"cmp"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// smoothest returns the most metallic spheres, from the smoothest on.
func (m *model) smoothest() []int {
	row := 0
	if m.sweep.Metallic[1] > m.sweep.Metallic[0] {
		row = m.sweep.Rows - 1
	}
	spheres := m.everySphere()[row*m.sweep.Columns:][:m.sweep.Columns]
	if m.sweep.Roughness[1] < m.sweep.Roughness[0] {
		slices.Reverse(spheres)
	}
	return spheres
}

// ranks returns where each point stands in brightness, about a mean of 0 and with a length of 1.
func ranks(colours *span.Vec3, n int) []float32 {
	brightness := make([]float32, n)
	for i := range brightness {
		brightness[i] = grey(colours.At(i))
	}
	sorted, sum := slices.Sorted(slices.Values(brightness)), float32(1e-9)
	for i, b := range brightness {
		first, _ := slices.BinarySearch(sorted, b)
		last := first
		for last+1 < n && sorted[last+1] == b {
			last++
		}
		brightness[i] = float32(first + last + 1 - n)
		sum += float32(brightness[i] * brightness[i])
	}
	for i := range brightness {
		brightness[i] /= vec.Sqrt(sum)
	}
	return brightness
}

// A match is how well the smoothest sphere agrees with a pose: their rank correlation, which no tone curve changes.
type match struct {
	pose        Pose
	correlation float32
}

func (m *model) matches(base Guess, poses []Pose) []match {
	mirror := m.smoothest()[:1]
	seen, all := ranks(&m.codes[mirror[0]], m.points), make([]match, len(poses))
	base.Lookup.Offset += 0.3 // a little blur widens each peak
	parallel.With(len(poses), func(stack *span.Stack, i int) {
		g := base
		g.Pose, all[i].pose = poses[i], poses[i]
		m.shader(&g).shade(stack, mirror, func(_ int, light *span.Vec3) {
			defer stack.Release(stack.Mark())
			codes := stack.Vec3()
			m.develop(codes, light, m.points, scene.Curves{Exposure: base.Exposure})
			for j, rank := range ranks(codes, m.points) {
				all[i].correlation += float32(rank * seen[j])
			}
		})
	})
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(b.correlation, a.correlation) })
	return all
}

// likelyPoses returns the few that are worth a full trial, the best first. A symmetrical panorama has several.
func (m *model) likelyPoses(base Guess) (likely []match) {
	const step = 5
	var poses []Pose
	for i := range 4 * 360 / step {
		poses = append(poses, Pose{i&1 != 0, i&2 != 0, base.Pose.Turn}.turned(float32(i/4*step)))
	}
	all := m.matches(base, poses)
	if min(m.sweep.Roughness[0], m.sweep.Roughness[1]) > 0.2 { // a sweep with no smooth sphere may still show mirrors
		base.Lookup.Offset = alwaysLevelZero
		if sharp := m.matches(base, poses); sharp[0].correlation > all[0].correlation {
			all = sharp
		}
	}
	for _, c := range all {
		near := func(l match) bool {
			return l.pose.Flipped == c.pose.Flipped && l.pose.Mirrored == c.pose.Mirrored && vec.Abs(wrap(l.pose.Turn-c.pose.Turn, 360)) <= 3*step
		}
		if len(likely) < 4 && c.correlation > all[0].correlation-0.1 && !slices.ContainsFunc(likely, near) {
			likely = append(likely, c)
		}
	}
	return likely
}
