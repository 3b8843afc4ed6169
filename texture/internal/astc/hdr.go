package astc

// HDR endpoints are 12-bit approximate logarithms.
const (
	logOne = 0x780
	logMax = 0xFFF
)

// hdrEndpoints returns 12-bit endpoints ("HDR Endpoint Decoding"), except that
// the alpha of hdrRGBWithLDRAlpha has 8 bits.
func hdrEndpoints(mode endpointMode, v *[8]int) (e0, e1 rgba) {
	switch mode {
	case hdrLuminanceLarge:
		e0, e1 = largeLuminances(v[0], v[1])
	case hdrLuminanceSmall:
		e0, e1 = smallLuminances(v[0], v[1])
	case hdrRGBScale:
		e0, e1 = hdrScaled(v)
	case hdrRGB:
		e0, e1 = hdrDirect(v)
	case hdrRGBWithLDRAlpha:
		e0, e1 = hdrDirect(v)
		e0[alpha], e1[alpha] = v[6], v[7]
	case hdrRGBA:
		e0, e1 = hdrDirect(v)
		e0[alpha], e1[alpha] = hdrAlphas(v[6], v[7])
	}
	return e0.clamp(logMax), e1.clamp(logMax)
}

// largeLuminances is "HDR Endpoint Mode 2".
func largeLuminances(v0, v1 int) (e0, e1 rgba) {
	if v0 > v1 {
		return grey(v1<<4+8, logOne), grey(v0<<4-8, logOne)
	}
	return grey(v0<<4, logOne), grey(v1<<4, logOne)
}

// smallLuminances is "HDR Endpoint Mode 3".
func smallLuminances(v0, v1 int) (e0, e1 rgba) {
	coarse := v0 >> 7
	base := (v1>>(4+coarse)<<7 | v0&0x7F) << (1 + coarse)
	offset := field(v1, 0, 4+coarse) << (1 + coarse)
	return grey(base, logOne), grey(base+offset, logOne)
}

// A place is where one of a mode's spare bits goes: to which bit of which field.
type place struct{ field, bit uint8 }

// hdrScaled is "HDR Endpoint Mode 7": a colour, and a step down to the other endpoint.
func hdrScaled(v *[8]int) (e0, e1 rgba) {
	const r, g, b, s = 0, 1, 2, 3
	submodes := [...]struct {
		shift int
		spare [7]place
	}{
		{1, [7]place{{r, 9}, {r, 8}, {r, 7}, {r, 10}, {r, 6}, {s, 6}, {s, 5}}},
		{1, [7]place{{r, 8}, {g, 5}, {r, 7}, {b, 5}, {r, 6}, {r, 10}, {r, 9}}},
		{2, [7]place{{r, 9}, {r, 8}, {r, 7}, {r, 6}, {s, 7}, {s, 6}, {s, 5}}},
		{3, [7]place{{r, 8}, {g, 5}, {r, 7}, {b, 5}, {r, 6}, {s, 6}, {s, 5}}},
		{4, [7]place{{g, 6}, {g, 5}, {b, 6}, {b, 5}, {r, 6}, {r, 7}, {s, 5}}},
		{5, [7]place{{g, 6}, {g, 5}, {b, 6}, {b, 5}, {r, 6}, {s, 6}, {s, 5}}},
	}
	major, submode := v[1]>>7|v[2]>>7<<1, v[0]>>6
	if major == 3 {
		major, submode = submode, 4
	}
	if major == 3 {
		major, submode = 0, 5
	}

	f := [...]int{r: v[0] & 0x3F, g: v[1] & 0x1F, b: v[2] & 0x1F, s: v[3] & 0x1F}
	spare := [...]int{v[1] >> 6, v[1] >> 5, v[2] >> 6, v[2] >> 5, v[3] >> 7, v[3] >> 6, v[3] >> 5}
	assemble(f[:], spare[:], submodes[submode].spare[:], submodes[submode].shift)
	if submode != 5 {
		f[g], f[b] = f[r]-f[g], f[r]-f[b]
	}
	e0 = rgba{f[r] - f[s], f[g] - f[s], f[b] - f[s], logOne}
	e1 = rgba{f[r], f[g], f[b], logOne}
	return e0.withMajor(major), e1.withMajor(major)
}

// hdrDirect is "HDR Endpoint Mode 11", whose field names it keeps.
func hdrDirect(v *[8]int) (e0, e1 rgba) {
	major := v[4]>>7 | v[5]>>7<<1
	if major == 3 {
		e0 = rgba{v[0] << 4, v[2] << 4, v[4] & 0x7F << 5, logOne}
		e1 = rgba{v[1] << 4, v[3] << 4, v[5] & 0x7F << 5, logOne}
		return e0, e1
	}

	const a, b0, b1, c, d0, d1 = 0, 1, 2, 3, 4, 5
	submodes := [...]struct {
		shift, dBits int
		spare        [6]place
	}{
		{3, 7, [6]place{{b0, 6}, {b1, 6}, {d0, 6}, {d1, 6}, {d0, 5}, {d1, 5}}},
		{3, 6, [6]place{{b0, 6}, {b1, 6}, {b0, 7}, {b1, 7}, {d0, 5}, {d1, 5}}},
		{2, 7, [6]place{{a, 9}, {c, 6}, {d0, 6}, {d1, 6}, {d0, 5}, {d1, 5}}},
		{2, 6, [6]place{{b0, 6}, {b1, 6}, {a, 9}, {c, 6}, {d0, 5}, {d1, 5}}},
		{1, 5, [6]place{{b0, 6}, {b1, 6}, {b0, 7}, {b1, 7}, {a, 9}, {a, 10}}},
		{1, 6, [6]place{{a, 9}, {a, 10}, {c, 7}, {c, 6}, {d0, 5}, {d1, 5}}},
		{0, 5, [6]place{{b0, 6}, {b1, 6}, {a, 11}, {c, 6}, {a, 9}, {a, 10}}},
		{0, 6, [6]place{{a, 9}, {a, 10}, {a, 11}, {c, 6}, {d0, 5}, {d1, 5}}},
	}
	submode := submodes[v[1]>>7|v[2]>>7<<1|v[3]>>7<<2]

	f := [...]int{
		a:  v[0] | v[1]&0x40<<2,
		b0: v[2] & 0x3F, b1: v[3] & 0x3F,
		c:  v[1] & 0x3F,
		d0: v[4] & 0x1F, d1: v[5] & 0x1F,
	}
	spare := [...]int{v[2] >> 6, v[3] >> 6, v[4] >> 6, v[5] >> 6, v[4] >> 5, v[5] >> 5}
	assemble(f[:], spare[:], submode.spare[:], submode.shift)
	dBits := submode.dBits + submode.shift
	e1 = rgba{f[a], f[a] - f[b0], f[a] - f[b1], logOne}
	e0 = rgba{e1[0] - f[c], e1[1] - f[c] - signed(f[d0], dBits), e1[2] - f[c] - signed(f[d1], dBits), logOne}
	return e0.withMajor(major), e1.withMajor(major)
}

// assemble puts the lowest bit of each spare in its place, and scales the fields to 12 bits.
func assemble(fields, spare []int, places []place, shift int) {
	for i, to := range places {
		fields[to.field] |= spare[i] & 1 << to.bit
	}
	for i := range fields {
		fields[i] <<= shift
	}
}

// withMajor moves the largest channel, which is stored first, to its own position.
func (c rgba) withMajor(channel int) rgba {
	c[0], c[channel] = c[channel], c[0]
	return c
}

// hdrAlphas is the alpha of "HDR Endpoint Mode 15".
func hdrAlphas(v6, v7 int) (alpha0, alpha1 int) {
	submode := v6>>7 | v7>>7<<1
	v6, v7 = v6&0x7F, v7&0x7F
	if submode == 3 {
		return v6 << 5, v7 << 5
	}
	offsetBits, shift := 6-submode, 4-submode
	base := v7>>offsetBits<<7 | v6
	return base << shift, (base + signed(v7, offsetBits)) << shift
}
