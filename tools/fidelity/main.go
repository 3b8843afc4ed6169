// Fidelity writes docs/fidelity.md and its pictures: every engine's preset
// beside Blender. Run it from the root with go run ./tools/fidelity.
package main

import (
	"context"
	"fmt"
	"image"
	"log"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
)

const introduction = `# Fidelity

Each [preset](engines.md) draws the standard sweep under the built-in environment, and is scored against Blender's
Cycles. ` + "`go run ./tools/fidelity`" + ` writes this page. SSIM is of the whole picture, and then the mean of each
roughness's three cells. Edges weigh heavily, so presets that resolve MSAA on encoded values start lower.

`

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	blender, err := golden.Load("testdata/references/blender.png")
	if err != nil {
		return err
	}
	sweep, renderer := scene.Default().Sweep, new(scene.Renderer)
	var scores, pictures strings.Builder
	scores.WriteString("| preset | SSIM |")
	for column := range sweep.Columns {
		fmt.Fprintf(&scores, " %g |", sweep.ColumnRoughness(column))
	}
	fmt.Fprintf(&scores, "\n|%s\n", strings.Repeat(" --- |", 2+sweep.Columns))
	for _, engine := range pbr.Engines() {
		c := scene.Default()
		c.Engine = engine
		frame, err := renderer.Prepare(context.Background(), c)
		if err != nil {
			return err
		}
		picture, err := frame.Picture(context.Background())
		if err != nil {
			return err
		}
		verdict, err := golden.Judge(blender, picture, golden.Rules{Grid: sweep.Cells(frame.Size())})
		if err != nil {
			return err
		}
		fmt.Fprintf(&scores, "| `%s` | **%.3f** |%s\n", engine.Name, verdict.SSIM, byColumn(verdict, sweep.Columns))
		path := "images/fidelity/" + engine.Name + ".png"
		if err := golden.Save("docs/"+path, metalRows(picture, blender)); err != nil {
			return err
		}
		fmt.Fprintf(&pictures, "\n**%s**: %s\n\n![%[1]s above Blender](%[3]s)\n", engine.Name, engine.Summary, path)
	}
	if err := plotMappings("docs/images/fidelity/mappings.png"); err != nil {
		return err
	}
	return files.Write("docs/fidelity.md", []byte(introduction+scores.String()+
		"\n## Mappings\n\n![The level that each mapping reads, by roughness](images/fidelity/mappings.png)\n"+
		"\n## Pictures\n\nThe metal row of each preset, above Blender's.\n"+pictures.String()))
}

func byColumn(v golden.Verdict, columns int) (cells string) {
	sums := make([]float64, columns)
	for i, region := range v.Regions {
		sums[i%columns] += region.SSIM
	}
	for _, sum := range sums {
		cells += fmt.Sprintf(" %.3f |", sum*float64(columns)/float64(len(v.Regions)))
	}
	return cells
}

func metalRows(top *image.NRGBA, bottom image.Image) image.Image {
	row := len(top.Pix) / 3
	return &image.NRGBA{
		Pix:    append(top.Pix[:row:row], texture.FromImage(bottom).Levels[0][:row]...),
		Stride: top.Stride,
		Rect:   image.Rect(0, 0, top.Rect.Dx(), top.Rect.Dy()/3*2),
	}
}

func plotMappings(path string) error {
	cube := pbr.Cube{Size: 256, Levels: 7}
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "A cube of 256 with 7 levels", "perceptual roughness", "level read"
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 7
	for i, mapping := range pbr.Mappings() {
		line := plotter.NewFunction(func(r float64) float64 { return float64(max(0, mapping.Level(float32(r), cube))) })
		line.Samples, line.Color, line.Dashes, line.Width = 101, plotutil.Color(i), plotutil.Dashes(i/2), vg.Points(1.5)
		p.Add(line)
		p.Legend.Add(mapping.String(), line)
	}
	return p.Save(16*vg.Centimeter, 11*vg.Centimeter, path)
}
