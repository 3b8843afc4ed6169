package pbr

import (
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

const (
	peakSamples = 40
	goldenAngle = 2.399963229728653 // π (3 - √5), the turn from each point of the spiral to the next
)

// A peakSample is one point of the spiral, for one layer.
type peakSample struct {
	middle   float32 // its index plus 1/2, which is the middle of its stratum
	sin, cos float32 // of its turn about the normal
	resolves float32 // the layer's
	brdf     BRDF
}

// addPeak adds what addLights leaves out: the share 1 - d²/c² of D, where d < c.
//
// Half vectors lie on a Fibonacci spiral with density D (n·h). A share u of them
// has d below α²/(1 - (1 - α²) u), and there sin²θ = u d. Each reads the level whose
// texels are as large as its own solid angle (Křivánek and Colbert 2008).
func (t *Truth) addPeak(stack *span.Stack, sum *span.Vec3, s *Surface, l *layer) {
	defer stack.Release(stack.Mark())
	samples := peakSamples
	if s.Roughness.Len() == 0 && s.Roughness.At(0) <= leastRoughness {
		samples = 1 // they would all read the same texel
	}
	n := s.len()
	share, lod := stack.Float(), stack.Float()
	share.Resize(n)
	lod.Resize(n)
	sharePeak(share, s.Normal, s.View, s.Roughness, l.resolves, float32(samples), n)
	if share.Sum(max(n, 1)) == 0 {
		return // the lights resolve every lobe
	}

	// Any tangent will do. This axis is arbitrary, so that no flat surface is likely to be square to it.
	tangent := stack.Vec3().Cross(stack, s.Normal, stack.Vec3().Set(vec.V3(0.31, 0.93, -0.19)))
	tangent.Normalize(tangent)
	weight, direction, radiance := stack.Vec3().Resize(n), stack.Vec3().Resize(n), stack.Vec4()
	for i := range samples {
		sample := peakSample{middle: float32(i) + 0.5, resolves: l.resolves, brdf: t.brdf}
		sample.sin, sample.cos = vec.SinCos(float32(i) * goldenAngle)
		samplePeak(weight, direction, lod,
			s.Normal, tangent, s.View, s.BaseColor, s.F0, s.Specular, s.Metallic, s.Roughness, share, &sample, n)
		l.radiance.SampleLevel(stack, radiance, direction, lod)
		for c := range sum { // sum += weight radiance
			sum[c].MulAdd(&weight[c], &radiance[c], &sum[c])
		}
	}
}
