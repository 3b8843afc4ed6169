package sampler

import (
	"strings"
	"testing"

	"github.com/regress/regress/texture"
)

func TestTranscodes(t *testing.T) {
	for _, c := range []struct {
		profile Profile
		layout  texture.Layout
		width   int
		want    string // a layout with no sRGB twin is marked !
	}{
		{profile("webgl2"), "bc7", 8, ""},
		{profile("gl"), "etc1s", 8, "bc7"},
		{profile("d3d11"), "uastca", 8, "bc7 bc3"},
		{profile("metal"), "uastc", 8, "astc4x4 bc7 etc2rgb pvrtc4 rgba8"},
		{profile("webgl1"), "etc1s", 8, "etc2rgb etc1! bc7 bc1 pvrtc4! rgba8"},
		{profile("webgl1", "no-srgb-s3tc"), "etc1sa", 12, "etc2rgba bc7 bc3! rgba8"},
		{profile("webgpu", "no-srgb-formats"), "uastca", 8, "astc4x4! bc7! etc2rgba! rgba8!"},
	} {
		var got []string
		tex := &texture.Texture{Format: texture.Format{Layout: c.layout}, Width: c.width, Height: 8}
		for _, to := range c.profile.Transcodes(tex) {
			name := string(to.Layout)
			if !to.SRGBTwin {
				name += "!"
			}
			got = append(got, name)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s under %s: got %v, want %s", c.layout, c.profile.Name, got, c.want)
		}
	}
}
