package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/vec"
)

// A pose is how the environment is placed: flipped, mirrored along x, and then turned about +Y.
type pose struct {
	flipped, mirrored bool
	turn              float32 // degrees
}

func poseOf(c *scene.Case) pose {
	e := c.Environment
	p := pose{e.FlipY != (e.Mirror == scene.AxisY), e.Mirror == scene.AxisX || e.Mirror == scene.AxisZ, e.Turn}
	if e.Mirror == scene.AxisZ {
		p.turn += 180
	}
	if e.OwnTurn {
		p.turn += c.Engine.OwnTurn
	}
	return p
}

func (p pose) applyTo(c *scene.Case) {
	e := &c.Environment
	e.FlipY, e.Mirror, e.Turn, e.OwnTurn = p.flipped, scene.NoAxis, wrap(p.turn, 360), false
	if p.mirrored {
		e.Mirror = scene.AxisX
	}
}

// wrap returns the remainder that is nearest to 0.
func wrap(x, period float32) float32 { return x + float32(period*vec.Floor(0.5-x/period)) }

// ranks returns each point's rank in brightness, with ties sharing their mean rank. The ranks have a mean of 0 and a
// length of 1, so the dot product of two such lists is Spearman's correlation.
func ranks(colours patch, stride int) []float32 {
	brightness := make([]float32, len(colours)/3/stride)
	for i := range brightness {
		p := colours[3*i*stride:]
		brightness[i] = p[0] + p[1] + p[2]
	}
	sorted, sum := slices.Sorted(slices.Values(brightness)), float32(1e-9)
	for i, b := range brightness {
		first, _ := slices.BinarySearch(sorted, b)
		last := first
		for last+1 < len(sorted) && sorted[last+1] == b {
			last++
		}
		brightness[i] = float32(first + last + 1 - len(sorted))
		sum += float32(brightness[i] * brightness[i])
	}
	for i := range brightness {
		brightness[i] /= vec.Sqrt(sum)
	}
	return brightness
}

// A match is how well the mirror ball agrees with a pose: their rank correlation, which no tone curve changes.
type match struct {
	pose
	correlation float32
}

// matches shades the mirror ball in each pose, and returns the best match first.
func (m *model) matches(base scene.Case, poses []pose) []match {
	v, ball := m.view(base.Readback), m.mirrorBall()
	seen, all := ranks(v.codes[ball], 1), make([]match, len(poses))
	parallel.With(len(poses), func(memory *scratch, i int) {
		c := base
		poses[i].applyTo(&c)
		lighting, _ := m.env.lighting(&c, roughDetail)
		m.shade(memory, &c, &lighting, nil, []int{ball})
		all[i].pose = poses[i]
		for j, rank := range ranks(memory.light[ball], v.taps) {
			all[i].correlation += float32(rank * seen[j])
		}
	})
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(b.correlation, a.correlation) })
	return all
}

// likelyPoses returns the few that are worth a full trial, the best first. A symmetrical panorama has several.
func (m *model) likelyPoses(base scene.Case) (likely []match) {
	var poses []pose
	for degrees := 0; degrees < 360; degrees += poseStep {
		turn := base.Environment.Turn + float32(degrees)
		poses = append(poses,
			pose{turn: turn}, pose{flipped: true, turn: turn},
			pose{mirrored: true, turn: turn}, pose{flipped: true, mirrored: true, turn: turn})
	}
	base.Engine.ReadOffset += 0.3 // a little blur widens each peak
	all := m.matches(base, poses)
	if min(m.sweep.Roughness[0], m.sweep.Roughness[1]) > 0.2 { // a sweep with no smooth sphere may still show mirrors
		base.Engine.ReadOffset = -16 // level 0 everywhere
		if sharp := m.matches(base, poses); sharp[0].correlation > all[0].correlation {
			all = sharp
		}
	}
	for _, c := range all {
		near := func(l match) bool {
			return l.flipped == c.flipped && l.mirrored == c.mirrored &&
				abs(wrap(l.turn-c.turn, 360)) <= 3*poseStep
		}
		isInReach := c.correlation > all[0].correlation-poseReach
		if len(likely) < mostPoses && isInReach && !slices.ContainsFunc(likely, near) {
			likely = append(likely, c)
		}
	}
	return likely
}

// solvePoses proposes the likely poses, the best first, and then the usual mirrors:
// in a blurred shot, a mirror image and a turn may match alike.
func (s *search) solvePoses(likely []match) (proposals []hypothesis) {
	base := poseOf(&s.base)
	for _, m := range likely {
		proposals = append(proposals, s.choicesFor(m.pose))
	}
	for _, turn := range mirroredTurns(base) {
		proposals = append(proposals, s.choicesFor(pose{base.flipped, !base.mirrored, turn}))
	}
	return append(proposals, s.choicesFor(pose{!base.flipped, base.mirrored, base.turn}))
}

// mirroredTurns are the turns that a pose has once it is mirrored along x or z, in the panorama's axes or the world's.
func mirroredTurns(p pose) [4]float32 { return [4]float32{p.turn, p.turn + 180, -p.turn, 180 - p.turn} }

// choicesFor returns the choices that take the base to a pose.
func (s *search) choicesFor(p pose) (h hypothesis) {
	base := poseOf(&s.base)
	if p.flipped != base.flipped {
		h = append(h, s.solvedBy("flip").forms[0].bySettings("", fmt.Sprint("environment.flip_y=", p.flipped)))
	}
	if p.mirrored != base.mirrored {
		turns, nearest := mirroredTurns(base), 0
		for i, turn := range turns {
			if abs(wrap(p.turn-turn, 360)) < abs(wrap(p.turn-turns[nearest], 360)) {
				nearest = i
			}
		}
		base.turn = turns[nearest]
		var c scene.Case
		pose{mirrored: p.mirrored, turn: base.turn}.applyTo(&c)
		axis := [...]string{"x", "z"}[nearest%2]
		mirror := fmt.Sprint("environment.mirror=", c.Environment.Mirror)
		turn := fmt.Sprint("environment.turn=", c.Environment.Turn)
		h = append(h, s.solvedBy("mirror").forms[0].bySettings(axis, mirror, turn))
	}
	if turn := -wrap(base.turn-p.turn, 360); turn != 0 { // a half turn is +180
		h = append(h, s.solvedBy("turn").forms[0].at(turn))
	}
	return h
}
