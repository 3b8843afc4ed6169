package astc

import "slices"

// These are the tables that UASTC takes over from ASTC.

// EndpointLevels maps to 0..255 the values that have a digit of a radix (1, 3 or 5) above some plain bits.
func EndpointLevels(radix, bits int) *[256]uint8 {
	return &colourLevels()[slices.Index(encodings[:], encoding{radix, bits})]
}

// WeightLevels maps to 0..64 the weights of 1 to 5 plain bits.
func WeightLevels(bits int) *[256]uint8 {
	return &weightLevels()[slices.Index(encodings[:], encoding{1, bits})]
}

// Partitions4x4 returns which of count partitions each texel of a 4 x 4 block is in.
func Partitions4x4(count, seed int) [16]uint8 {
	var partitions [maxTexels]uint8
	partition(&partitions, count, seed, 4, 4)
	return [16]uint8(partitions[:])
}
