package texture

import (
	"fmt"
	"image"

	"github.com/regress/regress/texture/internal/bitmap"
)

// screenshots returns the container of a kind of file that holds one picture, and is only read.
func screenshots(name string, is func([]byte) bool, parse func([]byte) (*bitmap.File, error)) container {
	measure := func(data []byte) image.Point {
		file, err := parse(data)
		if err != nil {
			return image.Point{}
		}
		return image.Pt(file.Width, file.Height)
	}
	read := func(data []byte, how reading) (*Texture, error) {
		file, err := parse(data)
		if err != nil {
			return nil, err
		}
		if how == asStored && name == "WebP" { // in the others an orientation is the order of the rows, and not EXIF
			file.Orientation = bitmap.TopLeft
		}
		return readBitmap(file, len(data))
	}
	return container{name: name, is: is, measure: measure, read: read}
}

func readBitmap(file *bitmap.File, fileBytes int) (*Texture, error) {
	order := "rgba"
	if file.NoAlpha {
		order = "rgb"
	}
	t := flat(Format{Layout: Layout(order + string(file.Sample))}, file.Width, file.Height).As(true)
	if err := t.checkExpansion(1, fileBytes); err != nil {
		return nil, err
	}
	pixels, err := file.Decode()
	if err != nil {
		return nil, err
	}
	t.Levels = [][]byte{pixels}
	t.Label = Unlabelled
	t.Unread = laterPictures(file.Later)
	t.Premultiplied = file.Premultiplied && !t.isOpaque()
	if file.ICC != nil {
		t.Profile = iccProfile(file.ICC)
	}
	t.turnUpright(file.Orientation)
	return t, nil
}

func laterPictures(count int) []string {
	switch count {
	case 0:
		return nil
	case 1:
		return []string{"1 later frame or page"}
	}
	return []string{fmt.Sprintf("%d later frames or pages", count)}
}

// turnUpright obeys a picture's orientation.
func (t *Texture) turnUpright(o bitmap.Orientation) {
	t.Levels[0], t.Width, t.Height = o.Upright(t.Levels[0], t.Width, t.Height)
}
