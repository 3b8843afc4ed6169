package metric

import "github.com/regress/regress/vec"

const (
	inkRadius         = 8
	inkFirst, inkLast = patchRadius - inkRadius, patchRadius + inkRadius
	inkPixels         = (2*inkRadius + 1) * (2*inkRadius + 1)
)

// isOneWay reports whether the pixels that shape reads changed mostly one way. If not, ink is not worth measuring.
func (p *patch) isOneWay() bool {
	var net, total int32
	for j := patchRadius - nearRadius; j <= patchRadius+nearRadius; j++ {
		want, got := &p.codes[0][j], &p.codes[1][j]
		for i := patchRadius - nearRadius; i <= patchRadius+nearRadius; i++ {
			net += got[i] - want[i]
			total += abs(got[i] - want[i])
		}
	}
	return share(int(abs(net)), int(total)) > mostlyOneWay
}

// ink measures the share of their contrast that strokes have lost or gained, while they stayed in place.
func (p *patch) ink() float32 {
	change, certainty := p.strokes()
	if float32(change*certainty) < faintestInk {
		return 0
	}
	// An edge that moves changes its pixels one way too, but gradients fit that, and the deviation stays.
	p.blur(inkRadius + 1)
	const weight = 1.0 / inkPixels
	var fit leastSquares
	var want, got spread
	for j := inkFirst; j <= inkLast; j++ {
		for i := inkFirst; i <= inkLast; i++ {
			a, b := p.blurred[0][j][i], p.blurred[1][j][i]
			fit.add(weight, p.mean(i+1, j)-p.mean(i-1, j), p.mean(i, j+1)-p.mean(i, j-1), 0, b-a)
			want.add(weight, a)
			got.add(weight, b)
		}
	}
	overall := relativeChange(want.deviation(), got.deviation(), deviationFloor)
	unmoved := fit.residual() / fit.total()
	return float32(min(change, float32(clutter*overall)) * certainty * unmoved)
}

// strokes compares the pixels that changed with the window's mean, in each picture. The certainty is
// near 1 if many changed, and all one way. Anti-aliasing takes from some pixels what it gives to others.
func (p *patch) strokes() (change, certainty float32) {
	var net, total, largest, wantInk, gotInk, wantAll int32
	for j := inkFirst; j <= inkLast; j++ {
		want, got := &p.codes[0][j], &p.codes[1][j]
		for i := inkFirst; i <= inkLast; i++ {
			difference := got[i] - want[i]
			size := abs(difference)
			net += difference
			total += size
			largest = max(largest, size)
			wantInk += size * want[i]
			gotInk += size * got[i]
			wantAll += want[i]
		}
	}
	if total == 0 {
		return 0, 0
	}
	contrast := func(ink, all int32) float32 { return vec.Abs(float32(ink)/float32(total) - float32(all)/inkPixels) }
	change = relativeChange(contrast(wantInk, wantAll), contrast(gotInk, wantAll+net), inkFloor)
	oneWay := float32(net) / float32(total)
	inked := float32(total) / float32(largest)
	return change, float32(oneWay * oneWay * oneWay * oneWay * min(inked/fewestInked, 1))
}

func relativeChange(a, b, floor float32) float32 { return vec.Abs(a-b) / (max(a, b) + floor) }
