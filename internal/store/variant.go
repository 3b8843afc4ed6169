package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/regress/regress/internal/enum"
)

// VariantVariable names the variant of a run that is told no other.
const VariantVariable = "REGRESS_VARIANT"

// maxVariantBytes leaves room for a test's name in that of its pending picture, which may have 255.
const maxVariantBytes = 100

// A Variant names a platform, a driver or anything else that may have goldens of its own. Empty is none.
type Variant string

// ParseVariant reads a variant's name, in which letter case and the spaces round it do not matter.
func ParseVariant(text string) (Variant, error) {
	if !utf8.ValidString(text) {
		return "", fmt.Errorf("the variant %s is not UTF-8", enum.Quote(text))
	}
	v := Variant(Fold(strings.TrimSpace(text)))
	if len(v.folder()) > maxVariantBytes {
		return "", fmt.Errorf("the variant %s is too long: its folder's name may have %d bytes",
			enum.Quote(text), maxVariantBytes)
	}
	return v, nil
}

func (v Variant) folder() string { return escapePart(string(v)) }

// CommonOf returns the common golden of a test, given that or the variant's.
func (v Variant) CommonOf(golden string) string {
	common := filepath.Join(golden, "..", "..", "..", filepath.Base(golden))
	if v != "" && (Slot{Golden: common, Variant: v}).Own() == golden {
		return common
	}
	return golden
}
