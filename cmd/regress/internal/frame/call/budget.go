package call

import (
	"fmt"
	"io"
)

// MaxBytes is the most that one call may take up in a capture's text.
const MaxBytes = 256 << 20

// ErrTooLarge is why a call is not read.
var ErrTooLarge = fmt.Errorf("one call takes more than %d MB", MaxBytes>>20)

// A Budget is a reader that fails when too much is read for one call.
type Budget struct {
	io.Reader
	spent int
}

// Renew starts on the next call.
func (b *Budget) Renew() { b.spent = 0 }

func (b *Budget) Read(p []byte) (int, error) {
	if b.spent > MaxBytes {
		return 0, ErrTooLarge
	}
	n, err := b.Reader.Read(p)
	b.spent += n
	return n, err
}
