package webp

import (
	"image"
	"image/draw"
)

// straight returns a decoded picture as RGBA with no padding.
func straight(decoded image.Image) *image.NRGBA {
	switch m := decoded.(type) {
	case *image.YCbCr:
		return fromVideoRange(m)
	case *image.NYCbCrA:
		out := fromVideoRange(&m.YCbCr)
		for y := range m.Rect.Dy() {
			for x := range m.Rect.Dx() {
				out.Pix[out.PixOffset(x, y)+3] = m.A[m.AOffset(x, y)]
			}
		}
		return out
	case *image.NRGBA:
		if m.Stride == 4*m.Rect.Dx() {
			return m
		}
	}
	out := image.NewNRGBA(decoded.Bounds())
	draw.Draw(out, out.Rect, decoded, out.Rect.Min, draw.Src)
	return out
}

// fromVideoRange converts a lossy picture. Its luma runs from 16 to 235, as in BT.601, where package
// image would take JPEG's 0 to 255. Chroma is interpolated and sums are rounded as browsers do.
func fromVideoRange(m *image.YCbCr) *image.NRGBA {
	out := image.NewNRGBA(m.Rect)
	width, height := m.Rect.Dx(), m.Rect.Dy()
	for y := range height {
		nearRow, farRow := y/2*m.CStride, farChroma(y, height)*m.CStride
		for x := range width {
			near, far := x/2, farChroma(x, width)
			chroma := func(plane []byte) int {
				sides := int(plane[nearRow+far]) + int(plane[farRow+near])
				return (9*int(plane[nearRow+near]) + 3*sides + int(plane[farRow+far]) + 8) / 16
			}
			*(*[4]byte)(out.Pix[4*(y*width+x):]) = bt601(int(m.Y[y*m.YStride+x]), chroma(m.Cb), chroma(m.Cr))
		}
	}
	return out
}

// farChroma returns the second nearest chroma sample to a pixel, along one axis.
func farChroma(pixel, length int) int {
	if pixel%2 == 0 {
		return max(pixel/2-1, 0)
	}
	return min(pixel/2+1, (length-1)/2)
}

// bt601 has its coefficients in 14 bits, and its sums in 6.
func bt601(y, cb, cr int) [4]byte {
	code := func(sum int) byte { return byte(min(max(sum>>6, 0), 255)) }
	luma := y * 19077 >> 8
	return [4]byte{
		code(luma + cr*26149>>8 - 14234),
		code(luma - cb*6419>>8 - cr*13320>>8 + 8708),
		code(luma + cb*33050>>8 - 17685),
		0xff,
	}
}
