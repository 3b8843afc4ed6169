package change

import "github.com/regress/regress/internal/cause"

// The rows of package cause that two pictures can show.
const (
	FlippedY           cause.Name = "flipped-y"
	FlippedX           cause.Name = "flipped-x"
	Shifted            cause.Name = "shifted"
	Resized            cause.Name = "resized"
	ChannelsSwapped    cause.Name = "channels-swapped"
	EncodeMissing      cause.Name = "srgb-encode-missing"
	EncodeTwice        cause.Name = "srgb-encode-twice"
	Exposure           cause.Name = "exposure"
	ToneMapped         cause.Name = "tone-mapped"
	Tint               cause.Name = "tint"
	AlphaPremultiplied cause.Name = "alpha-premultiplied"
	Blurrier           cause.Name = "blurrier"
	Sharper            cause.Name = "sharper"
	Blank              cause.Name = "blank"
	LocalChange        cause.Name = "local-change"
)

// Fix returns the usual culprit of a cause, and how to mend it.
func (c Cause) Fix() string {
	if c.Name == cause.Unknown {
		return "no one slip accounts for it: see where the pictures differ, and what was changed in drawing that"
	}
	return cause.Named(c.Name).FixFor(cause.Picture)
}
