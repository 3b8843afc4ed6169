#!/usr/bin/env bash
# Records styles.c and styles_gl.c with each tool, and replaces the captures here. It needs Debian's glslang-tools,
# libvulkan-dev, libegl-dev, libgl-dev, mesa-vulkan-drivers, renderdoccmd, gfxreconstruct and apitrace.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
glslangValidator -V --vn vert -o vert.h "$here/styles.vert"
glslangValidator -V --vn frag -o frag.h "$here/styles.frag"
cc -I. -o styles "$here/styles.c" -lvulkan
cc -o styles_gl "$here/styles_gl.c" -lEGL -lGL
export EGL_PLATFORM=surfaceless
for kind in bug healthy; do
  VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=vulkan-$kind.gfxr \
    GFXRECON_CAPTURE_FILE_TIMESTAMP=false ./styles $kind
  gfxrecon-convert --output vulkan-$kind.jsonl vulkan-$kind.gfxr
  apitrace trace -a egl -o gl-$kind.trace ./styles_gl $kind
  renderdoccmd capture -w -c vulkan-$kind ./styles $kind || true # its status is not the program's
  renderdoccmd capture -w -c gl-$kind ./styles_gl $kind || true
  for api in vulkan gl; do
    renderdoccmd convert -f $api-${kind}_capture.rdc -o $api-$kind.zip.xml -c zip.xml
  done
done
gzip -9n ./*.zip.xml ./*.jsonl
cp ./*.trace ./*.gfxr ./*.zip ./*.gz "$here"
