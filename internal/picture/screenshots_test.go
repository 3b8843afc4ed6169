package picture_test

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	_ "golang.org/x/image/webp"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/picture"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/texture"
)

// A subject is a kind of picture. Writers choose another variant of their format for each.
type subject string

const (
	photo       subject = "photo"
	colours200  subject = "colours200"
	colours12   subject = "colours12"
	grey        subject = "grey"
	bilevel     subject = "bilevel"
	cutOut      subject = "cutout"
	translucent subject = "translucent"
	greyAlpha   subject = "greyalpha"
	deep        subject = "deep"
)

// paint writes a PNG with odd sides, noise and flat stretches, and enough bytes to fill an LZW table.
func (s subject) paint() (file string) {
	random, bounds := rand.New(rand.NewPCG(1, 2)), image.Rect(0, 0, 75, 43)
	codes, wide := image.NewNRGBA(bounds), image.NewNRGBA64(bounds)
	var n uint64
	for i := range bounds.Dx() * bounds.Dy() {
		x, y := i%bounds.Dx(), i/bounds.Dx()
		if x < 50 || y%8 == 0 {
			n = random.Uint64()
		}
		c := color.NRGBA{uint8(n), uint8(n >> 8), uint8(n >> 16), 255}
		switch s {
		case colours200:
			c = color.NRGBA{c.R % 200, c.R % 200 * 7, 255 - c.R%200, 255}
		case colours12, cutOut:
			c = color.NRGBA{c.R % 12 * 21, c.R % 12 * 77, 200, 255}
		case grey, greyAlpha:
			c.G, c.B = c.R, c.R
		case bilevel:
			c = color.NRGBA{c.R % 2 * 255, c.R % 2 * 255, c.R % 2 * 255, 255}
		}
		if s == translucent || s == greyAlpha {
			c.A = uint8(n >> 24)
		} else if s == cutOut && n>>24%3 == 0 {
			c.A = 0
		}
		codes.SetNRGBA(x, y, c)
		wide.SetNRGBA64(x, y, color.NRGBA64{uint16(n), uint16(n >> 16), uint16(n >> 32), 0xffff})
	}
	var img image.Image = codes
	if s == deep {
		img = wide
	}
	out := testenv.Must(os.Create(string(s) + ".png"))
	defer out.Close()
	testenv.Must(0, png.Encode(out, img))
	return out.Name()
}

var (
	opaque   = []subject{photo, colours200, colours12, grey, bilevel}
	eightBit = []subject{photo, colours200, colours12, grey, bilevel, cutOut, translucent, greyAlpha}
	every    = append([]subject{deep}, eightBit...)
	noAlpha  = append([]subject{deep}, opaque...)
)

// A variant is a tool's options, and the end of the name of the file, for the subjects that it can hold.
type variant struct {
	options, file string
	subjects      []subject
}

func run(t *testing.T, program string, arguments ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, strings.Fields(strings.Join(arguments, " "))...)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
}

func wantExact(t *testing.T, want, got, how string) {
	t.Helper()
	img, err := picture.Load(got)
	if err != nil {
		t.Errorf("%s: %v", how, err)
		return
	}
	exact := golden.Rules{Limits: golden.Limits{Level: golden.Exact}}
	if v := testenv.Must(golden.Judge(testenv.Must(picture.Load(want)), img, exact)); !v.Pass {
		t.Errorf("%s, by %s: %v", got, how, v)
	}
}

// A writer gives a program's arguments for one file.
type writer func(in, options, out string) string

// checkVariants has a program write each subject's variants in one run, whose last argument is end.
func checkVariants(t *testing.T, program string, variants []variant, step writer, end string) {
	testenv.Tools(t, program)
	t.Chdir(t.TempDir())
	count := 0
	for _, s := range every {
		in, steps, made := s.paint(), []string{}, map[string]variant{}
		for i, v := range variants {
			if slices.Contains(v.subjects, s) {
				prefix, extension, _ := strings.Cut(v.file, ".")
				out := fmt.Sprintf("%s-%d.%s", s, i, extension)
				steps, made[out] = append(steps, step(in, v.options, prefix+out)), v
			}
		}
		run(t, program, append(steps, end)...)
		for out, v := range made {
			wantExact(t, in, out, v.options+" "+v.file)
			count++
		}
	}
	t.Log(count, "files")
}

func TestImageMagicksVariantsAreExact(t *testing.T) {
	step := func(in, options, out string) string {
		return fmt.Sprintf("-respect-parentheses ( %s %s -write %s )", in, options, out)
	}
	small := []subject{colours200, colours12, bilevel}
	checkVariants(t, "convert", []variant{
		{"", ".bmp", eightBit}, {"", "BMP3:.bmp", opaque}, {"", "BMP2:.bmp", opaque},
		{"-compress none", ".bmp", eightBit}, {"-type TrueColor", ".bmp", opaque},
		{"-type Palette", ".bmp", small}, {"-type Palette -compress none", "BMP3:.bmp", small},
		{"", ".tif", every}, {"-compress none", ".tif", every}, {"-compress lzw", ".tif", every},
		{"-compress zip", ".tif", every}, {"-compress rle", ".tif", every}, {"-compress zstd", ".tif", every},
		{"-depth 16 -compress lzw -define tiff:endian=msb", ".tif", every},
		{"-interlace plane", ".tif", every}, {"-define tiff:tile-geometry=32x16", ".tif", every},
		{"-define tiff:rows-per-strip=5 -define tiff:fill-order=lsb -compress lzw", ".tif", every},
		{"", "TIFF64:.tif", every}, {"-type Palette", ".tif", small}, {"-monochrome", ".tif", []subject{bilevel}},
		{"-depth 32", ".tif", every}, {"-define tiff:alpha=associated", ".tif", eightBit},
		{"-depth 32 -define quantum:format=floating-point -compress zip", ".tif", every},
		{"-define webp:lossless=true", ".webp", eightBit},
		{"", ".gif", append(small, cutOut)}, {"-interlace line", ".gif", small}, {"", "GIF87:.gif", small},
		// With no orientation, ImageMagick 6.9.11 writes a TGA from the top and says that it is from the bottom.
		{"-auto-orient", ".tga", eightBit}, {"-auto-orient -compress rle", ".tga", eightBit},
		{"-auto-orient -type Palette", ".tga", small}, {"-flip -orient bottom-left", ".tga", eightBit},
		{"", ".ppm", noAlpha}, {"-compress none", ".ppm", noAlpha}, {"-depth 16", ".ppm", noAlpha},
		{"", ".pgm", []subject{grey, bilevel}}, {"-compress none -depth 16", ".pgm", []subject{grey, bilevel}},
		{"", ".pbm", []subject{bilevel}}, {"-compress none", ".pbm", []subject{bilevel}},
		{"", ".pnm", noAlpha}, {"", ".pam", every},
		{"", ".pfm", noAlpha}, {"-endian lsb", ".pfm", noAlpha},
	}, step, "null:")
}

// OpenImageIO 2.4 itself changes the values in WebP, in 16-bit PPM, and under alpha in TGA unless it is told not to.
func TestOpenImageIOsVariantsAreExact(t *testing.T) {
	step := func(in, options, out string) string {
		const defaults = "--threads 1 -d uint8 --scanline --planarconfig contig "
		return defaults + strings.Replace(options, "IN", in, 1) + " -o " + out
	}
	whole := append([]subject{cutOut}, opaque...)
	checkVariants(t, "oiiotool", []variant{
		{"IN", ".bmp", whole}, {"IN", ".tga", whole}, {"IN --attrib compression none", ".tga", whole},
		{"IN", ".tif", eightBit}, {"IN --attrib compression lzw", ".tif", whole},
		{"IN --attrib compression none", ".tif", whole},
		{"IN --attrib compression packbits", ".tif", whole}, {"IN --tile 16 16", ".tif", whole},
		{"IN --planarconfig separate", ".tif", whole}, {"IN -d uint16", ".tif", noAlpha},
		{"IN -d float", ".tif", noAlpha}, {"IN -d half --attrib tiff:half 1", ".tif", opaque},
		{"IN -d double", ".tif", opaque},
		{"IN", ".gif", []subject{colours12, bilevel}},
		{"IN", ".ppm", opaque}, {"IN --attrib pnm:binary 0", ".ppm", opaque},
		{"IN", ".pgm", []subject{grey, bilevel}},
		{"--no-autopremult IN", ".tif", eightBit}, {"--no-autopremult IN", ".tga", eightBit},
		{"--no-autopremult IN", ".bmp", eightBit},
	}, step, "")
}

// Lossy WebP is in the range of video, which Go's own conversion would take for JPEG's.
func TestLossyWebPIsWhatLibwebpDecodes(t *testing.T) {
	testenv.Tools(t, "convert")
	t.Chdir(t.TempDir())
	for _, s := range []subject{photo, translucent} {
		for _, size := range []string{"75x43", "74x42", "1x1"} {
			run(t, "convert", s.paint(), "-crop", size+"+0+0 +repage -quality 80 lossy.webp")
			run(t, "convert", "lossy.webp theirs.png")
			wantExact(t, "theirs.png", "lossy.webp", string(s)+" at "+size)
		}
	}
}

func TestEveryEXIFTurnIsObeyed(t *testing.T) {
	testenv.Tools(t, "convert", "exiftool")
	t.Chdir(t.TempDir())
	turns := []string{"", "-flop", "-rotate 180", "-flip", "-transpose", "-rotate 90", "-transverse", "-rotate 270"}
	run(t, "convert", photo.paint(), "-write a.jpg null:")
	testenv.Must(0, picture.Save("a.png", testenv.Must(picture.Load("a.jpg")))) // JPEG decoders round differently
	run(t, "convert", "a.png -write a.tif -define webp:lossless=true a.webp")
	var tagging, turning, files []string
	for i, turn := range turns {
		turning = append(turning, fmt.Sprintf("( a.png %s +repage -write %d-upright.png )", turn, i+1))
		tagging = append(tagging, fmt.Sprintf("-n -Orientation=%d -o %[1]d.%%e a.jpg a.png a.tif a.webp -execute", i+1))
		for _, extension := range []string{"jpg", "png", "tif", "webp"} {
			files = append(files, fmt.Sprintf("%d.%s", i+1, extension))
		}
	}
	run(t, "convert", append(turning, "null:")...)
	run(t, "exiftool", append(tagging, "-ver")...)
	for _, file := range files {
		wantExact(t, file[:1]+"-upright.png", file, "exiftool")
		stored := testenv.Must(texture.ParseMap(testenv.Must(os.ReadFile(file))))
		if stored.Width != 75 && stored.Container != "TIFF" {
			t.Errorf("%s: a material's map was turned", file)
		}
	}
}

func TestLaterFramesAndPagesAreNamed(t *testing.T) {
	testenv.Tools(t, "convert")
	t.Chdir(t.TempDir())
	first := colours12.paint()
	run(t, "convert", first, bilevel.paint(), first,
		"-write a.gif -write a.tif -define webp:lossless=true a.webp")
	const want = "2 later"
	for _, file := range []string{"a.gif", "a.tif", "a.webp"} {
		wantExact(t, first, file, "convert")
		if got := picture.Unexamined(testenv.Must(picture.Load(file))); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func TestFloatsAreCodesOnlyBesideCodes(t *testing.T) {
	testenv.Tools(t, "convert", "oiiotool")
	t.Chdir(t.TempDir())
	run(t, "convert", photo.paint(), "-write codes.pfm -colorspace RGB -set colorspace sRGB light.pfm")
	run(t, "oiiotool", "photo.png -d float -o codes.exr")
	load := func(file string) image.Image { return testenv.Must(picture.Load(file)) }
	for pair, warned := range map[[2]string]bool{
		{"photo.png", "codes.pfm"}: true, {"photo.png", "light.pfm"}: false, {"codes.exr", "codes.pfm"}: false,
	} {
		v := testenv.Must(golden.Judge(load(pair[0]), load(pair[1]), golden.Rules{}))
		if !v.Pass || strings.Contains(fmt.Sprint(v.Warnings), "whole codes") != warned {
			t.Errorf("%v: %v %q", pair, v, v.Warnings)
		}
	}
	if testenv.Must(golden.Judge(load("codes.pfm"), load("light.pfm"), golden.Rules{})).Pass {
		t.Error("two files of different floats are alike")
	}
}
