package gltf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

// textured writes a model with a primitive for each URI, and those files, all with the same contents.
func textured(t *testing.T, contents []byte, uris ...string) string {
	var primitives, materials, textures, images []string
	for i, uri := range uris {
		primitives = append(primitives, fmt.Sprintf(`{"attributes": {"POSITION": 0}, "mode": 5, "material": %d}`, i))
		materials = append(materials, fmt.Sprintf(`{"emissiveTexture": {"index": %d}}`, i))
		textures = append(textures, fmt.Sprintf(`{"source": %d}`, i))
		images = append(images, fmt.Sprintf(`{"uri": %q}`, uri))
	}
	lists := fmt.Sprintf(`"materials": [%s], "textures": [%s], "images": [%s], "asset"`,
		strings.Join(materials, ","), strings.Join(textures, ","), strings.Join(images, ","))
	plain := `{"attributes": {"POSITION": 0}, "mode": 5}`
	path := testenv.File(t, "m.gltf", with(`"asset"`, lists, plain, strings.Join(primitives, ",")))
	for _, uri := range uris {
		testenv.Must(0, os.WriteFile(filepath.Join(filepath.Dir(path), uri), contents, 0o666))
	}
	return path
}

func onePixel() []byte {
	var file bytes.Buffer
	testenv.Must(0, png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))))
	return file.Bytes()
}

func TestImagesThatNameOneFileShareATexture(t *testing.T) {
	parts := testenv.Must(Load(textured(t, onePixel(), "a.png", "b.png", "./a.png"), Options{})).Parts
	a, b, again := parts[0].Material.Maps[Emissive], parts[1].Material.Maps[Emissive], parts[2].Material.Maps[Emissive]
	if a.Texture != again.Texture || a.Texture == b.Texture || a.Texture.Width != 1 {
		t.Errorf("the textures are %p, %p and %p, of width %d", a.Texture, b.Texture, again.Texture, a.Texture.Width)
	}
}

// No picture here can be decoded, so the limit's message shows that none was tried.
func TestTooManyTexelsAreRefusedFromTheHeaders(t *testing.T) {
	const typeAt, widthAt, heightAt, sumAt = 12, 16, 20, 29
	lie := onePixel()
	binary.BigEndian.PutUint32(lie[widthAt:], 2048)
	binary.BigEndian.PutUint32(lie[heightAt:], 2048)
	binary.BigEndian.PutUint32(lie[sumAt:], crc32.ChecksumIEEE(lie[typeAt:sumAt]))
	var uris []string
	for i := range 129 {
		uris = append(uris, fmt.Sprint(i, ".png"))
	}
	_, err := Load(textured(t, lie, uris...), Options{})
	testenv.WantError(t, err, "m.gltf", "129 images", "over the limit")
	_, err = Load(textured(t, lie, uris[:128]...), Options{})
	testenv.WantError(t, err, "m.gltf", `images[0]: "0.png"`, "cannot hold")
}
