
// A Picture is a figure of internal/page/exhibit.go, decoded. Its values never pass through the
// browser's decoders or a canvas, which would premultiply and colour-manage them.
class Picture {
  static async load(figure, base) {
    if (!figure?.patch && !figure?.preview) return null;
    const picture = Object.assign(new Picture(), figure);
    if (figure.patch) picture.bytes = await unpack(figure.patch, figure.channels * figure.depth, base?.bytes);
    if (figure.preview) picture.small = await createImageBitmap(new Blob([fromBase64(figure.preview)]));
    return picture;
  }

  get hdr() {
    return this.depth === 4;
  }

  // The value of a full channel.
  get one() {
    return this.hdr ? 1 : 256 ** this.depth - 1;
  }

  // The channels of a pixel, or null if the page does not hold them.
  at(x, y) {
    const p = this.patch;
    if (!p || x < p.x || y < p.y || x >= p.x + p.width || y >= p.y + p.height) return null;
    const read = this.reader(), first = ((y - p.y) * p.width + x - p.x) * this.channels;
    return Array.from({ length: this.channels }, (_, c) => read(first + c));
  }

  reader() {
    const view = new DataView(this.bytes.buffer);
    return { 1: (i) => view.getUint8(i), 2: (i) => view.getUint16(2 * i), 4: (i) => view.getFloat32(4 * i) }[this.depth];
  }

  // Makes what draw shows. Light is scaled by the exposure, clipped and encoded as sRGB.
  develop(stops) {
    if (!this.patch) return;
    const out = new Uint8ClampedArray(this.depth === 1 ? this.bytes.buffer : this.bytes.length / this.depth);
    if (this.depth > 1) {
      const read = this.reader(), gain = 2 ** stops, { hdr, one } = this;
      for (let i = 0; i < out.length; i++) out[i] = 255 * (hdr && i % 4 < 3 ? encodeSRGB(gain * read(i)) : read(i) / one);
    }
    this.layer = toCanvas(new ImageData(out, this.patch.width));
  }

  // As develop, for a heat map. A pixel that differs is never quite clear, even if it is forgiven.
  colorize(a, b) {
    if (this.small) {
      const context = new OffscreenCanvas(this.small.width, this.small.height).getContext("2d");
      context.drawImage(this.small, 0, 0);
      const { data, width } = context.getImageData(0, 0, this.small.width, this.small.height);
      const jpegNoise = 8;
      this.small = paintHeat(width, data.length / 4, (i) => (data[4 * i] < jpegNoise ? 0 : data[4 * i]));
    }
    if (!this.patch) return;
    const words = (p) => new Uint32Array(p.bytes.buffer), [u, v] = a.depth === b.depth ? [words(a), words(b)] : [[], []];
    const differs = (i) => {
      for (let k = i * a.depth; k < (i + 1) * a.depth; k++) if (u[k] !== v[k]) return 1;
      return 0;
    };
    this.layer = paintHeat(this.patch.width, this.bytes.length, (i) => this.bytes[i] || differs(i));
  }

  // Draws in the picture's own pixels.
  draw(context, sharp) {
    const p = this.patch;
    if (this.small) {
      const step = Math.ceil(Math.max(this.width, this.height) / Math.max(this.small.width, this.small.height));
      const rest = new Path2D();
      rest.rect(0, 0, this.width, this.height);
      if (p) rest.rect(p.x, p.y, p.width, p.height);
      context.save();
      context.clip(rest, "evenodd");
      context.imageSmoothingEnabled = true;
      context.drawImage(this.small, 0, 0, step * this.small.width, step * this.small.height);
      context.restore();
    }
    context.imageSmoothingEnabled = !sharp;
    if (p) context.drawImage(this.layer, p.x, p.y);
  }
}

// Undoes bitmap.pack, in internal/page/bitmap.go.
async function unpack({ width, height, relative, data }, size, base) {
  const stream = new Blob([fromBase64(data)]).stream().pipeThrough(new DecompressionStream("deflate"));
  const packed = new Uint8Array(await new Response(stream).arrayBuffer());
  const bytes = relative ? base.slice() : new Uint8Array(packed.length);
  for (let y = 0, from = 0; y < height; y++) {
    for (let k = 0; k < size; k++) {
      for (let x = 0, value = 0, to = y * width * size + k; x < width; x++, to += size) bytes[to] += value += packed[from++];
    }
  }
  return bytes;
}

function fromBase64(text) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

const encodeSRGB = (x) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);

function toCanvas(image) {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// The levels are those of internal/page/locate.go. Blue is within the limits, and red to yellow is beyond.
const atLimit = 128;
const heatColors = Array.from({ length: 256 }, (_, level) => {
  const [from, to] = level < atLimit ? [[30, 50, 150, 130], [70, 150, 255, 255]] : [[200, 0, 50, 255], [255, 255, 110, 255]];
  return from.map((start, c) => (level ? Math.round(start + ((to[c] - start) * (level % atLimit)) / atLimit) : 0));
});

function paintHeat(width, count, level) {
  const palette = new Uint32Array(new Uint8Array(heatColors.flat()).buffer), out = new Uint32Array(count);
  for (let i = 0; i < count; i++) out[i] = palette[level(i)];
  return toCanvas(new ImageData(new Uint8ClampedArray(out.buffer), width));
}

async function loadExhibit(exhibit) {
  const actual = await Picture.load(exhibit.actual);
  const all = (figures) => Promise.all((figures ?? []).map((figure) => Picture.load(figure, actual)));
  const [redrawn, stored, heat] = await Promise.all([Picture.load(exhibit.redrawn), all(exhibit.stored), all(exhibit.heat)]);
  for (const picture of [actual, redrawn, ...stored]) picture?.develop(0);
  heat.forEach((map, i) => map?.colorize(actual, stored[i]));
  return { actual, redrawn, stored, heat, tiles: exhibit.tiles };
}

// A result keeps only the worst tiles, so an exhibit lists them all if there are more.
function failingAreas(judgement, tiles) {
  if (!tiles) return judgement?.regions?.filter((region) => !region.pass) ?? [];
  const { x, y } = tiles, columns = x.length - 1;
  return Array.from(fromBase64(tiles.failing)).flatMap((fails, i) => {
    const column = i % columns, row = Math.floor(i / columns);
    return fails ? { x: x[column], y: y[row], width: x[column + 1] - x[column], height: y[row + 1] - y[row] } : [];
  });
}
