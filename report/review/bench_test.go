package review

import (
	"fmt"
	"image"
	"image/draw"
	"os"
	"testing"
	"time"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/internal/testenv"
)

// fullHD tiles one of the project's screenshots over 1920 x 1080 pixels.
func fullHD(shot string) image.Image {
	tile := testenv.Must(golden.Load(testenv.Own("shots/three/terrace/" + shot + ".png")))
	img := image.NewNRGBA(image.Rect(0, 0, 1920, 1080))
	for y := 0; y < img.Rect.Dy(); y += tile.Bounds().Dy() {
		for x := 0; x < img.Rect.Dx(); x += tile.Bounds().Dx() {
			draw.Draw(img, tile.Bounds().Add(image.Pt(x, y)), tile, image.Point{}, draw.Src)
		}
	}
	return img
}

// BenchmarkThousand opens pictures among 1,000 of 1080p, while the others are judged. It starts
// from the last, so that each must be judged first, and then opens each again.
func BenchmarkThousand(b *testing.B) {
	const count = 1000
	p := project(b.TempDir())
	p.save("goldens/original.png", fullHD("healthy"))
	p.save("shot.png", fullHD("max-lod-zero"))
	for i := range count {
		slot := store.NewSlot(p.path("pending"), fmt.Sprint(i), p.path(fmt.Sprintf("goldens/%d.png", i)), "")
		testenv.Must(0, os.Link(p.path("goldens/original.png"), slot.Golden))
		testenv.Must(0, slot.Keep(nil, func(path string) error { return os.Link(p.path("shot.png"), path) }))
	}
	start := time.Now()
	c := p.serve(b)
	entries := answer[changes](c.request("GET", "entries", "")).Entries
	listing := time.Since(start)

	var unjudged, judged time.Duration
	open := func(e entry) time.Duration {
		r, start := c.request("GET", "exhibit", ""), time.Now()
		r.URL.RawQuery += "&since=" + fmt.Sprint(entries[count-1].Revision) + "&id=" + e.ID
		send(r)
		return time.Since(start)
	}
	for i := 0; b.Loop(); i++ {
		unjudged += open(entries[count-1-i%count])
		judged += open(entries[count-1-i%count])
	}
	b.ReportMetric(listing.Seconds(), "s/list")
	b.ReportMetric(unjudged.Seconds()/float64(b.N), "s/unjudged")
	b.ReportMetric(judged.Seconds()/float64(b.N), "s/judged")
}
