package picture_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
)

// oiiotool runs OpenImageIO's tool in a new current directory. It writes every OpenEXR file of these tests.
func oiiotool(t *testing.T, lines ...string) {
	t.Helper()
	testenv.Tools(t, "oiiotool")
	t.Chdir(t.TempDir())
	arguments := strings.Fields("--threads 1 " + strings.Join(lines, " "))
	if out, err := exec.CommandContext(t.Context(), "oiiotool", arguments...).CombinedOutput(); err != nil {
		t.Fatalf("oiiotool: %v\n%s", err, out)
	}
}

func load(name string) image.Image { return testenv.Must(picture.Load(name + ".exr")) }

func judge(want, got string, level golden.Level) golden.Verdict {
	return testenv.Must(golden.Judge(load(want), load(got), golden.Rules{Limits: golden.Limits{Level: level}}))
}

func wantFailing(t *testing.T, v golden.Verdict, layers ...string) {
	t.Helper()
	if v.Pass != (len(layers) == 0) || !slices.Equal(v.FailingLayers, layers) {
		t.Errorf("%q fail, want %q: %v", v.FailingLayers, layers, v)
	}
}

func noise(seed string) string { return "--pattern noise:type=uniform:seed=" + seed + " 70x50 4" }

func TestWindowsArePlacedAsOpenImageIODoes(t *testing.T) {
	windows := []string{
		"--crop 30x20+8+9", "--origin -7-5", "--origin +60+45", "--origin +90+0", "--fullsize 20x10+3+4",
	}
	var lines []string
	for i, window := range windows {
		name := string(rune('a' + i))
		lines = append(lines, noise("1"), window, "-o", name+".exr",
			"--croptofull --origin +0+0 --fullpixels -o", name+"0.exr")
	}
	oiiotool(t, lines...)
	for i, window := range windows {
		name := string(rune('a' + i))
		got, want := texture.FromImage(load(name)), testenv.Must(texture.Load(name+"0.exr"))
		if got.Width != want.Width || !bytes.Equal(got.Levels[0], want.Levels[0]) {
			t.Errorf("%s: the picture is not what --croptofull gives", window)
		}
	}
}

func TestDataOutsideTheDisplayWindowIsCompared(t *testing.T) {
	oiiotool(t, noise("1"), "--fullsize 40x30+10+10 -o a.exr",
		"--fill:color=0,0,0,1 8x8+0+0 -o b.exr --croptofull -o c.exr")
	for _, got := range []string{"b", "c"} {
		if v := judge("a", got, golden.Default); v.Pass || v.Layer != "(with overscan)" {
			t.Errorf("%s: %v", got, v)
		}
	}
	ignoring := golden.Rules{Ignore: []image.Rectangle{image.Rect(-10, -10, -2, -2)}}
	if v := testenv.Must(golden.Judge(load("a"), load("b"), ignoring)); !v.Pass {
		t.Errorf("an ignored area is not measured from the display window: %v", v)
	}
}

func TestEveryLayerIsDecodedAsOpenImageIODoes(t *testing.T) {
	for _, storage := range []string{"--compression piz -d half", "--compression rle --tile 16 16 -d float"} {
		parts := func(seed, output string) string {
			return strings.Join([]string{
				noise("1"), "--attrib oiio:subimagename beauty",
				noise("2"), noise(seed), "--chappend --chnames a.R,a.G,a.B,a.A,N.X,N.Y,N.Z,mask",
				"--attrib oiio:subimagename aov --siappend -o", output,
			}, " ")
		}
		oiiotool(t, storage, parts("3", "a.exr"), parts("4", "b.exr"),
			noise("4"), "--ch R,G,B -o vector.exr", noise("4"), "--ch Y=A -o mask.exr")
		wantFailing(t, judge("a", "b", golden.Default), "aov.N.XYZ", "aov.mask")
		for layer, file := range map[string]string{"aov.N.XYZ": "vector.exr", "aov.mask": "mask.exr"} {
			_, got := picture.Judged(load("a"), load("b"), layer, texture.Unpacked)
			if !bytes.Equal(texture.FromImage(got).Levels[0], testenv.Must(texture.Load(file)).Levels[0]) {
				t.Errorf("%s: %s has other values than were written", storage, layer)
			}
		}
	}
}

func TestPartsPairByName(t *testing.T) {
	one, two := noise("1")+" --attrib oiio:subimagename one", noise("2")+" --attrib oiio:subimagename two"
	oiiotool(t, one, two, "--siappend -o a.exr", two, one, "--siappend -o b.exr")
	wantFailing(t, judge("a", "b", golden.Exact))
}

func TestDepthIsJudgedOverItsOwnRange(t *testing.T) {
	ramp := func(from, to, name string) string {
		return "--pattern fill:left=.5,.5,.5," + from + ":right=.5,.5,.5," + to +
			" 64x32 4 --chnames R,G,B,Z -o " + name + ".exr"
	}
	oiiotool(t, "-d float",
		ramp("0.99", "0.999", "buffer"), ramp("0.99001", "0.99901", "buffer-noise"),
		ramp("0.991", "0.9995", "buffer-moved"),
		ramp("2", "900", "far"), ramp("2.001", "900.4", "far-noise"), ramp("2.2", "990", "far-moved"),
		ramp("0.0001", "0.001", "reversed"), ramp("0.0001", "0.0010001", "reversed-noise"),
		ramp("0.0001", "0.0011", "reversed-moved"))
	for _, name := range []string{"buffer", "far", "reversed"} {
		wantFailing(t, judge(name, name+"-noise", golden.Default))
		wantFailing(t, judge(name, name+"-noise", golden.Exact), "Z")
		wantFailing(t, judge(name, name+"-moved", golden.Default), "Z")
	}
}

func TestNeighbouringIDsDiffer(t *testing.T) {
	ids := func(id, name string) string {
		return "--pattern constant:color=.5,.5,.5," + id + " 32x32 4 --chnames R,G,B,objectId -o " + name + ".exr"
	}
	oiiotool(t, "-d float", ids("1000", "a"), ids("1001", "b"), "--compression none -d uint32", ids("1", "full"))
	wantFailing(t, judge("a", "b", golden.Default), "objectId")

	// oiiotool works in floats, which cannot tell the two largest integers apart.
	data := testenv.Must(os.ReadFile("full.exr"))
	data = bytes.ReplaceAll(data, []byte("\xff\xff\xff\xff"), []byte("\xfe\xff\xff\xff"))
	testenv.Must(0, os.WriteFile("less.exr", data, 0o666))
	wantFailing(t, judge("full", "less", golden.Default), "objectId")
}

func TestAFileWithNoColourIsCompared(t *testing.T) {
	oiiotool(t, noise("1"), "--ch U=R,V=G -o a.exr", noise("1"), "--ch U=R,V=B -o b.exr")
	wantFailing(t, judge("a", "b", golden.Default), "V")
}

func TestWhatIsNotComparedIsNamed(t *testing.T) {
	oiiotool(t, noise("1"), "-o plain.exr -otex mips.exr --attrib PixelAspectRatio 2.0 -o wide.exr",
		noise("1"), noise("2"), "--attrib compression b44 --attrib oiio:subimagename lossy --siappend -o b44.exr",
		noise("1"), "-o plain.jpg -o plain.hdr")
	var second bytes.Buffer
	testenv.Must(0, jpeg.Encode(&second, image.NewGray(image.Rect(0, 0, 8, 8)), nil))
	testenv.Must(0, os.WriteFile("two.jpg", append(testenv.Must(os.ReadFile("plain.jpg")), second.Bytes()...), 0o666))
	bright := bytes.Replace(testenv.Must(os.ReadFile("plain.hdr")), []byte("\n"), []byte("\nEXPOSURE=2\n"), 1)
	testenv.Must(0, os.WriteFile("bright.hdr", bright, 0o666))
	for file, want := range map[string]string{
		"plain.exr": "", "plain.jpg": "",
		"mips.exr":   "in the picture: its smaller mip levels",
		"wide.exr":   "the picture a pixel aspect ratio of 2",
		"b44.exr":    `the part "lossy" (B44 compression is not supported)`,
		"two.jpg":    "the pictures that follow its first",
		"bright.hdr": "EXPOSURE=2",
	} {
		plain := testenv.Must(picture.Load("plain" + file[len(file)-4:]))
		got := strings.Join(picture.Warnings(plain, testenv.Must(picture.Load(file))), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestAHugeDisplayWindowIsRefused(t *testing.T) {
	oiiotool(t, noise("1"), "--fullsize 16000x16000 -o a.exr")
	_, err := picture.Load("a.exr")
	testenv.WantError(t, err, "a.exr: OpenEXR: a display window")
}

func TestDamageGivesAnErrorAndNoPanic(t *testing.T) {
	for _, name := range []string{"mp", "dw", "blender_golden"} {
		path := testenv.Own("unseen/" + name + ".exr")
		want, data := testenv.Must(picture.Load(path)), testenv.Must(os.ReadFile(path))
		compare := func(data []byte) error {
			got, _, err := picture.Parse("damaged.exr", data)
			if err == nil {
				_, err = golden.Judge(want, got, golden.Rules{})
			}
			return err
		}
		if err := compare(data[:len(data)-9]); err == nil || !strings.HasPrefix(err.Error(), "damaged.exr: ") {
			t.Errorf("%s, cut short: %v", name, err)
		}
		for at := 0; at < 1500; at += 7 {
			damaged := slices.Clone(data)
			damaged[at] ^= 0x81
			compare(damaged) // some damage is harmless
		}
	}
}
