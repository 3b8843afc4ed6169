
// Decodes what exhibit.go encodes.

async function loadExhibit(exhibit) {
  const actual = await Picture.load(exhibit.actual);
  const loadAll = (kind, figures) => Promise.all((figures ?? []).map((figure) => kind.load(figure, actual)));
  const [redrawn, stored, heat] = await Promise.all([
    Picture.load(exhibit.redrawn),
    loadAll(Picture, exhibit.stored),
    loadAll(HeatMap, exhibit.heat),
  ]);
  for (const picture of [actual, redrawn, ...stored]) picture?.develop(0);
  heat.forEach((map, i) => map?.colorize(actual, stored[i]));
  return { actual, redrawn, stored, heat, tiles: exhibit.tiles };
}

// Undoes bitmap.pack.
async function unpack({ width, height, relative, data }, pixelSize, base) {
  const stream = new Blob([fromBase64(data)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const packed = new Uint8Array(await new Response(stream).arrayBuffer());
  const bytes = relative ? base.slice() : new Uint8Array(packed.length);
  let from = 0;
  for (let y = 0; y < height; y++) {
    for (let k = 0; k < pixelSize; k++) {
      let value = 0;
      for (let x = 0; x < width; x++) {
        value += packed[from++];
        bytes[(y * width + x) * pixelSize + k] += value;
      }
    }
  }
  return bytes;
}

async function decodeJPEG(base64) {
  const image = await createImageBitmap(new Blob([fromBase64(base64)]));
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

// A result keeps only the worst tiles, so an exhibit lists them all if there are more.
function failingAreas(judgement, tiles) {
  if (!tiles) return judgement?.regions?.filter((region) => !region.pass) ?? [];
  const { x, y } = tiles;
  const columns = x.length - 1;
  return Array.from(fromBase64(tiles.failing)).flatMap((fails, i) => {
    if (!fails) return [];
    const column = i % columns;
    const row = Math.floor(i / columns);
    return { x: x[column], y: y[row], width: x[column + 1] - x[column], height: y[row + 1] - y[row] };
  });
}
