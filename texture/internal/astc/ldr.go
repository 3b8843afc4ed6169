package astc

// ldrEndpoints returns 8-bit endpoints ("LDR Endpoint Decoding").
func ldrEndpoints(mode endpointMode, v *[8]int) (e0, e1 rgba) {
	switch mode {
	case luminanceDirect:
		e0, e1 = grey(v[0], 255), grey(v[1], 255)
	case luminanceOffset:
		base := v[0]>>2 | v[1]&0xC0
		e0, e1 = grey(base, 255), grey(base+v[1]&0x3F, 255)
	case luminanceAlphaDirect:
		e0, e1 = grey(v[0], v[2]), grey(v[1], v[3])
	case luminanceAlphaOffset:
		addOffsets(v[:4])
		e0, e1 = grey(v[0], v[2]), grey(v[1], v[3])
	case rgbScale:
		e0, e1 = scaled(v, 255, 255)
	case rgbScaleTwoAlphas:
		e0, e1 = scaled(v, v[4], v[5])
	case rgbDirect:
		e0, e1 = direct(v, 255, 255)
	case rgbOffset:
		addOffsets(v[:6])
		e0, e1 = direct(v, 255, 255)
	case rgbaDirect:
		e0, e1 = direct(v, v[6], v[7])
	case rgbaOffset:
		addOffsets(v[:])
		e0, e1 = direct(v, v[6], v[7])
	}
	return e0.clamp(255), e1.clamp(255)
}

// addOffsets turns pairs of a base and a signed offset, which carries the base's
// highest bit, into the pairs of a direct mode. They are not yet clamped.
func addOffsets(v []int) {
	for i := 0; i < len(v); i += 2 {
		base := v[i]>>1 | v[i+1]&0x80
		v[i], v[i+1] = base, base+signed(v[i+1]>>1, 6)
	}
}

func scaled(v *[8]int, alpha0, alpha1 int) (e0, e1 rgba) {
	return rgba{v[0] * v[3] >> 8, v[1] * v[3] >> 8, v[2] * v[3] >> 8, alpha0}, rgba{v[0], v[1], v[2], alpha1}
}

// direct reads three pairs. Storing the brighter endpoint first asks for blue contraction.
func direct(v *[8]int, alpha0, alpha1 int) (e0, e1 rgba) {
	e0, e1 = rgba{v[0], v[2], v[4], alpha0}, rgba{v[1], v[3], v[5], alpha1}
	if v[0]+v[2]+v[4] > v[1]+v[3]+v[5] {
		return e1.blueContracted(), e0.blueContracted()
	}
	return e0, e1
}

func (c rgba) blueContracted() rgba {
	return rgba{(c[0] + c[2]) >> 1, (c[1] + c[2]) >> 1, c[2], c[alpha]}
}
