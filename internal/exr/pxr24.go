package exr

// pxr24Size is the bytes that are kept of each type: floats lose their lowest.
var pxr24Size = [...]int{uintSample: 4, halfSample: 2, floatSample: 3}

// unpackPXR24 reads rows of differences between neighbours, each row split into
// planes of bytes, the most significant first.
func (d *decoder) unpackPXR24(packed []byte) error {
	texelSize := 0
	for _, c := range d.file.channels {
		texelSize += pxr24Size[c.sample]
	}
	planes, err := d.reserve(d.unpackedSize(texelSize))
	if err != nil {
		return err
	}
	if err := d.inflate(planes, packed); err != nil {
		return err
	}
	for y, c := range d.rows {
		size, kept := c.sample.size(), pxr24Size[c.sample]
		if d.wants(c) {
			row, sum := resize(&d.row, d.rowSize(c)+2), uint32(0) // a half spills two bytes
			for x := range d.width {
				for plane := range kept {
					sum += uint32(planes[plane*d.width+x]) << (8 * (size - 1 - plane))
				}
				le.PutUint32(row[x*size:], sum)
			}
			d.store(c, y, c.sample, row)
		}
		planes = planes[kept*d.width:]
	}
	return nil
}
