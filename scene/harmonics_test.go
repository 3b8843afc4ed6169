package scene

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// tinyCase loads a case that is quick to bake and to draw.
func tinyCase(assignments ...string) Case {
	var overrides []Override
	for _, a := range append([]string{"size=108x36", "ibl.cube_size=32", "ibl.levels=3"}, assignments...) {
		overrides = append(overrides, Assign(a))
	}
	return testenv.Must(Load("", overrides...))
}

func codesApart(t *testing.T, a, b Case) (most int) {
	first, second := testenv.Must(Render(t.Context(), a)), testenv.Must(Render(t.Context(), b))
	for i, code := range first.Pix {
		most = max(most, int(code)-int(second.Pix[i]), int(second.Pix[i])-int(code))
	}
	return most
}

func TestOwnHarmonicsGiveTheDiffuseLight(t *testing.T) {
	file := testenv.File(t, "sh.txt", "0.5 0.5 0.5"+strings.Repeat(" 0", 24))
	for _, diffuse := range []string{"harmonics", "windowed", "map", "last_level"} {
		c := tinyCase("env="+Furnace, "ibl.no_specular=true", "ibl.diffuse="+diffuse)
		own := c
		own.Harmonics = tinyCase("harmonics.file='"+file+"'", "harmonics.convention=regress").Harmonics
		c.Environment.Intensity = 0.5
		if apart := codesApart(t, c, own); apart > 1 {
			t.Errorf("%s: half a furnace is %d codes away", diffuse, apart)
		}
	}
}

func TestCmgensHarmonicsLightAsTheirPanoramaDoes(t *testing.T) {
	testenv.Tools(t, "cmgen")
	dir := t.TempDir()
	panorama := texture.Paint(512, 256, func(x, y int) vec.Vec4 {
		return vec.V4(float32(x/128)/4, float32(y)/256, float32((x+80)/128%2), 1)
	})
	path := filepath.Join(dir, "in.hdr")
	testenv.Must(0, texture.Save(path, testenv.Must(texture.New(rgbe, []*texture.Image{panorama}))))
	out := filepath.Join(dir, "out")
	testenv.Must(exec.Command("cmgen", "-q", "-s", "32", "-f", "ktx", "--sh-window=no", "-x", out, path).Output())
	cube := "'" + filepath.Join(out, "out_ibl.ktx") + "'"
	for _, source := range []string{"env='" + path + "'", "environment.cube=" + cube} {
		c, own := tinyCase(source), tinyCase(source, "harmonics.file="+cube)
		if apart := codesApart(t, c, own); apart > 3 {
			t.Errorf("%s: they are %d codes apart", source, apart)
		}
	}
	c := tinyCase("env='"+path+"'", "harmonics.file="+cube)
	wrong := tinyCase("env='"+path+"'", "harmonics.file="+cube, "harmonics.convention=regress")
	if apart := codesApart(t, c, wrong); apart < 20 {
		t.Errorf("the wrong axes are only %d codes apart", apart)
	}
}

func TestAReadScaleOfZeroWarns(t *testing.T) {
	isWarning := func(f sampler.Finding) bool { return f.Name == "read-scale-zero" }
	warns := map[string]bool{"ibl.read_scale=0": true, "ibl.read_scale=1": false, "sky=true": false}
	for assignment, want := range warns {
		frame := testenv.Must(new(Renderer).Prepare(t.Context(), tinyCase(assignment)))
		if slices.ContainsFunc(frame.Findings, isWarning) != want {
			t.Errorf("%s: got %v", assignment, frame.Findings)
		}
	}
	if apart := codesApart(t, tinyCase("ibl.read_offset=-16"), tinyCase("sampler.max_lod=0")); apart != 0 {
		t.Errorf("the warning's advice is %d codes from level 0", apart)
	}
}
