package gltf

import (
	"bytes"
	"math"
	"strconv"
)

// withPlainIntegers respells the whole numbers of valid JSON, such as 3.0 and 3e0, as 3. glTF allows those for any
// integer (§2.7), and package json does not. Spaces fill what is saved, so that messages can give the file's offsets.
func withPlainIntegers(text []byte) []byte {
	var respelled []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			i = closingQuote(text, i)
			continue
		}
		if text[i] < '0' || text[i] > '9' { // a minus sign can stay where it is
			continue
		}
		number := text[i : len(text)-len(bytes.TrimLeft(text[i:], "0123456789.eE+-"))]
		if digits, ok := asInteger(number); ok {
			respelled = append(respelled, text[copied:i]...)
			respelled = append(respelled, digits...)
			for range len(number) - len(digits) {
				respelled = append(respelled, ' ')
			}
			copied = i + len(number)
		}
		i += len(number) - 1
	}
	if copied == 0 {
		return text
	}
	return append(respelled, text[copied:]...)
}

func closingQuote(text []byte, opening int) int {
	i := opening + 1
	for i < len(text) && text[i] != '"' {
		if text[i] == '\\' {
			i++
		}
		i++
	}
	return i
}

// asInteger returns the digits of a whole number that has a fraction or an exponent.
func asInteger(number []byte) (digits string, ok bool) {
	if !bytes.ContainsAny(number, ".eE") {
		return "", false
	}
	x, err := strconv.ParseFloat(string(number), 64)
	if err != nil || x != math.Trunc(x) || x > 1<<53 {
		return "", false
	}
	return strconv.FormatInt(int64(x), 10), true
}
