package gainmap

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var be = binary.BigEndian

// readISO follows ISO 21496-1, annex C, with the two flags of its drafts that libultrahdr still writes.
func readISO(data []byte) (m Metadata, err error) {
	const headerSize, multichannel, commonDenominator, backward = 5, 0x80, 0x08, 0x04
	errTruncated := errors.New("its ISO 21496-1 metadata are truncated")
	if len(data) < headerSize {
		return m, errTruncated
	}
	if version := be.Uint16(data); version != 0 {
		return m, fmt.Errorf("version %d of ISO 21496-1 is not supported", version)
	}
	flags, rest := data[4], data[headerSize:]
	word := func() (value uint32) {
		if len(rest) < 4 {
			err = errTruncated
			return 0
		}
		value, rest = be.Uint32(rest), rest[4:]
		return value
	}
	denominator := word
	if flags&commonDenominator != 0 {
		common := word()
		denominator = func() uint32 { return common }
	}
	unsigned := func() float64 { return float64(word()) / float64(denominator()) }
	signed := func() float64 { return float64(int32(word())) / float64(denominator()) }

	baseHeadroom, otherHeadroom := unsigned(), unsigned()
	m.BaseIsHDR = baseHeadroom > otherHeadroom || flags&backward != 0
	for i := range m.Channels {
		m.Channels[i] = m.Channels[0]
		if i == 0 || flags&multichannel != 0 {
			m.Channels[i] = Channel{signed(), signed(), unsigned(), signed(), signed()}
		}
	}
	return m, err
}
