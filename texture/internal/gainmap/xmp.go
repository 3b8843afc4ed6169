package gainmap

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const namespace = "http://ns.adobe.com/hdr-gain-map/1.0/"

func readXMP(packet []byte) (m Metadata, err error) {
	properties := xmpProperties(packet)
	if properties["GainMapMax"] == nil {
		return m, errors.New("its XMP has no GainMapMax")
	}
	isTrue := func(text string) bool { return strings.EqualFold(text, "true") }
	m.BaseIsHDR = slices.ContainsFunc(properties["BaseRenditionIsHDR"], isTrue)
	for i := range m.Channels {
		number := func(name string, ifAbsent float64) float64 {
			values := properties[name]
			if values == nil {
				return ifAbsent
			}
			text := values[min(i, len(values)-1)]
			value, parseErr := strconv.ParseFloat(text, 64)
			if parseErr != nil {
				err = fmt.Errorf("its %s is %.32q, which is not a number", name, text)
			}
			return value
		}
		m.Channels[i] = Channel{
			Min: number("GainMapMin", 0), Max: number("GainMapMax", 0), Gamma: number("Gamma", 1),
			BaseOffset: number("OffsetSDR", 1./64), FullOffset: number("OffsetHDR", 1./64),
		}
	}
	return m, err
}

// xmpProperties returns the values in our namespace. Each may be an attribute, an element, or a list in an element.
func xmpProperties(packet []byte) map[string][]string {
	properties, within := map[string][]string{}, ""
	decoder := xml.NewDecoder(bytes.NewReader(packet))
	for {
		token, err := decoder.Token()
		if err != nil { // a packet may end in padding that is not XML
			return properties
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Space == namespace {
				within = token.Name.Local
			}
			for _, attribute := range token.Attr {
				if attribute.Name.Space == namespace {
					properties[attribute.Name.Local] = []string{strings.TrimSpace(attribute.Value)}
				}
			}
		case xml.EndElement:
			if token.Name.Space == namespace {
				within = ""
			}
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); within != "" && text != "" {
				properties[within] = append(properties[within], text)
			}
		}
	}
}
