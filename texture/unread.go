package texture

import (
	"bytes"
	"fmt"

	fastpng "github.com/regress/regress/texture/internal/png"
)

// unreadFrames names the frames of an animated PNG that are not its default picture.
// Each of those has a frame control chunk after the IDAT chunks.
func unreadFrames(data []byte) []string {
	frames, pastDefault := 0, false
	for chunk := range fastpng.Chunks(data) {
		switch chunk.Type() {
		case "IDAT":
			pastDefault = true
		case "fcTL":
			if pastDefault {
				frames++
			}
		}
	}
	return laterFrames(frames)
}

func laterFrames(frames int) []string {
	switch frames {
	case 0:
		return nil
	case 1:
		return []string{"1 later frame of its animation"}
	}
	return []string{fmt.Sprintf("%d later frames of its animation", frames)}
}

// unreadJPEGs names the pictures that follow a JPEG's own, such as a gain map or the other eye's view.
func unreadJPEGs(data []byte) []string {
	const start = "\xff\xd8\xff"
	if bytes.Contains(afterJPEG(data), []byte(start)) {
		return []string{"the pictures that follow its first, such as a gain map"}
	}
	return nil
}

// afterJPEG returns what follows the end marker. It steps over segments, since a thumbnail in one has markers too.
func afterJPEG(data []byte) []byte {
	const stuffed, firstRestart, startOfImage, endOfImage, fill = 0x00, 0xd0, 0xd8, 0xd9, 0xff
	for {
		_, data, _ = bytes.Cut(data, []byte{0xff})
		if len(data) < 3 {
			return nil
		}
		switch marker := data[0]; {
		case marker == endOfImage:
			return data[1:]
		case marker == stuffed, marker == fill, marker >= firstRestart && marker <= startOfImage: // these have no length
		default:
			data = data[min(1+int(be.Uint16(data[1:])), len(data)):]
		}
	}
}
