package texture

import (
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture/internal/gainmap"
)

// applyGainMap turns a JPEG's base picture into the light that it was made from, by the map in another JPEG.
func (t *Texture) applyGainMap(file []byte) error {
	metadata, err := gainmap.Read(file)
	if err != nil {
		return err
	}
	if metadata.BaseIsHDR {
		t.Unread = []string{"its gain map, which leads to a smaller range"}
		return nil
	}
	gains, err := decodeJPEG(file)
	if err != nil {
		return err
	}
	base := t.Levels[0]
	t.Format, t.Label = Format{Layout: RGB32F}, Binding
	if err := t.checkShape(1); err != nil {
		return err
	}
	t.Levels[0] = make([]byte, t.levelBytes(0))
	factors, light := gainTables(metadata), &decodedCodes()[SRGB]
	parallel.For(t.Height, func(y int) {
		top, bottom, down := bilinearTaps(y, t.Height, gains.Height)
		upper, lower := gains.Levels[0][4*gains.Width*top:], gains.Levels[0][4*gains.Width*bottom:]
		for x := range t.Width {
			left, right, across := bilinearTaps(x, t.Width, gains.Width)
			for c, channel := range metadata.Channels {
				mix := func(row []byte) int { return int(row[4*left+c])*(tapSteps-across) + int(row[4*right+c])*across }
				step := (mix(upper)*(tapSteps-down) + mix(lower)*down + tapSteps/2) / tapSteps
				offset := light[base[4*(y*t.Width+x)+c]] + float32(channel.BaseOffset)
				value := float32(offset*factors[c][step]) - float32(channel.FullOffset)
				writeFloat(t.Levels[0][4*(3*(y*t.Width+x)+c):], max(value, 0))
			}
		}
	})
	return nil
}

// tapSteps is how finely a smaller map is interpolated, both between texels and between codes.
const tapSteps = 64

// bilinearTaps returns the two texels of a map that lie round a pixel's centre, and the second one's weight in steps.
func bilinearTaps(pixel, pixels, texels int) (first, second, weight int) {
	at := max(0, ((2*pixel+1)*texels*tapSteps/pixels-tapSteps+1)/2)
	return at / tapSteps, min(at/tapSteps+1, texels-1), at % tapSteps
}

func gainTables(metadata gainmap.Metadata) (factors [3][]float32) {
	const last = 255 * tapSteps
	for c, channel := range metadata.Channels {
		factors[c] = make([]float32, last+1)
		for step := range factors[c] {
			factors[c][step] = float32(channel.Gain(float64(step) / last))
		}
	}
	return factors
}
