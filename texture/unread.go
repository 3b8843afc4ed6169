package texture

import (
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
	switch frames {
	case 0:
		return nil
	case 1:
		return []string{"1 later frame of its animation"}
	}
	return []string{fmt.Sprintf("%d later frames of its animation", frames)}
}
