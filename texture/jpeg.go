package texture

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"slices"

	"github.com/regress/regress/texture/internal/bitmap"
	"github.com/regress/regress/texture/internal/gainmap"
	"github.com/regress/regress/texture/internal/jfif"
)

func readJPEG(data []byte, how reading) (*Texture, error) {
	t, err := decodeJPEG(data)
	if err != nil {
		return nil, err
	}
	t.Label, t.Profile = Unlabelled, jpegProfile(data)
	others := jfif.Following(data)
	if how == asStored {
		t.Unread = unreadJPEGs(others)
		return t, nil
	}
	if i := slices.IndexFunc(others, gainmap.Declared); i >= 0 {
		if err := t.applyGainMap(others[i]); err != nil {
			return nil, fmt.Errorf("its gain map: %w", err)
		}
		others = slices.Delete(others, i, i+1)
	} else if gainmap.Declared(data) {
		t.Unread = []string{"the gain map that it declares, which is missing"}
	}
	t.Unread = append(t.Unread, unreadJPEGs(others)...)
	t.turnUpright(bitmap.EXIFOrientation(jfif.Segment(data, jfif.APP1, bitmap.EXIFPrefix)))
	return t, nil
}

func decodeJPEG(data []byte) (*Texture, error) {
	if !bytes.Contains(data, []byte("\xff\xd9")) { // the end marker
		return nil, errTruncated
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := flat(Format{Layout: RGBA8}, config.Width, config.Height).checkExpansion(1, len(data)); err != nil {
		return nil, err
	}
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return FromImage(img), nil
}

// unreadJPEGs names the pictures that follow a JPEG's own, such as Apple's gain map or the other eye's view.
func unreadJPEGs(others [][]byte) []string {
	if len(others) == 0 {
		return nil
	}
	return []string{"the pictures that follow its first, such as a gain map"}
}
