package frame

// A Look is what an image's texels suggest that it is for.
type Look uint8

const (
	Unseen Look = iota
	Grey
	Coloured
	Normals // unit vectors about +z
)

// LookOf judges rows of 8-bit texels of three or four channels, in the order RGB or BGR. It reads about a thousand.
func LookOf(texels []byte, channels int) Look {
	const most, fewest = 1021, 16
	count := len(texels) / channels
	if count < fewest {
		return Unseen
	}
	var seen, unit, grey int
	var sum [3]int
	for i := 0; i < count; i += count/most | 1 { // an odd step does not keep to one column
		texel := texels[i*channels:]
		square := 0
		for c := range sum {
			signed := 2*int(texel[c]) - 255
			sum[c] += signed
			square += signed * signed
		}
		if square > 215*215 && square < 295*295 {
			unit++
		}
		if max(texel[0], texel[1], texel[2])-min(texel[0], texel[1], texel[2]) < 4 {
			grey++
		}
		seen++
	}
	centred := func(total int) bool { return max(total, -total) < 40*seen }
	across, up := min(sum[0], sum[2]), max(sum[0], sum[2])
	switch {
	case 10*unit >= 9*seen && centred(across) && centred(sum[1]) && up > 150*seen:
		return Normals
	case 10*grey >= 9*seen:
		return Grey
	}
	return Coloured
}
