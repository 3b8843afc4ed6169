package config

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/enum"
)

// A Rectangle is a part of a picture.
type Rectangle image.Rectangle

// UnmarshalText reads X,Y,WxH.
func (r *Rectangle) UnmarshalText(text []byte) error {
	const limit = 1 << 24 // beyond any picture, and too small for a sum to overflow
	var numbers []int
	isSeparator := func(r rune) bool { return strings.ContainsRune("x×, ", r) }
	parts := strings.FieldsFunc(strings.ToLower(string(text)), isSeparator)
	for _, part := range parts {
		if n, err := strconv.Atoi(part); err == nil && n >= 0 && n < limit {
			numbers = append(numbers, n)
		}
	}
	hasSize := strings.ContainsAny(string(text), "xX×") // without the x, four numbers might be two corners
	if len(parts) != 4 || len(numbers) != 4 || numbers[2] == 0 || numbers[3] == 0 || !hasSize {
		return fmt.Errorf(`want X,Y,WxH from the top left corner, such as "8,8,120x20", not %s`,
			enum.Quote(string(text)))
	}
	*r = Rectangle(image.Rect(numbers[0], numbers[1], numbers[0]+numbers[2], numbers[1]+numbers[3]))
	return nil
}
