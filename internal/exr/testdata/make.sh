#!/bin/sh
# Writes one small picture in each compression, and as a mip map. Run it in this directory.
set -e
picture="--pattern fill:topleft=0,1,4,1,0:topright=2,1,0,1,0:bottomleft=0,-1,4,1,9:bottomright=2,0,0,0,9 21x13 5
	--chnames R,G,B,A,Z --resample:interp=0 7x5 --resample:interp=0 21x13 -d half --nosoftwareattrib"
for compression in none rle zips zip piz pxr24 dwaa dwab; do
	oiiotool $picture --compression $compression -o $compression.exr
done
oiiotool $picture --compression zip --tile 16 16 -otex mips.exr
