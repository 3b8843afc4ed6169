
// A Picture is a figure of exhibit.go, decoded. Its exact values never pass through the
// browser's decoders or a canvas, which would premultiply and colour-manage them.
class Picture {
  static async load(figure, base) {
    if (!figure?.patch && !figure?.preview) return null;
    const picture = Object.assign(new this(), figure);
    if (figure.patch) picture.bytes = await unpack(figure.patch, figure.channels * figure.depth, base?.bytes);
    if (figure.preview) picture.small = await decodeJPEG(figure.preview);
    return picture;
  }

  get hdr() {
    return this.depth === 4;
  }

  // The channels of a pixel, or null if the page does not hold them.
  at(x, y) {
    const p = this.patch;
    if (!p || x < p.x || y < p.y || x >= p.x + p.width || y >= p.y + p.height) return null;
    const read = this.reader();
    const first = this.indexOf(x, y) * this.channels;
    return Array.from({ length: this.channels }, (_, channel) => read(first + channel));
  }

  indexOf(x, y) {
    return (y - this.patch.y) * this.patch.width + x - this.patch.x;
  }

  reader() {
    const view = new DataView(this.bytes.buffer);
    const readers = { 1: (i) => view.getUint8(i), 2: (i) => view.getUint16(2 * i), 4: (i) => view.getFloat32(4 * i) };
    return readers[this.depth];
  }

  // Makes the layers that draw shows. Light is scaled by the exposure, clipped and encoded as sRGB.
  develop(stops) {
    const gain = 2 ** stops;
    if (this.small) this.previewLayer = this.developPreview(gain);
    if (this.patch) this.layer = toCanvas(new ImageData(this.developPatch(gain), this.patch.width));
  }

  developPreview(gain) {
    const toLight = this.hdr ? (share) => lightOfPreview(share, this.curve) : decodeSRGB;
    const table = exposureTable(255, toLight, gain);
    const codes = this.small.data.map((code, i) => (isAlpha(i) ? code : table[code]));
    return toCanvas(new ImageData(codes, this.small.width));
  }

  developPatch(gain) {
    if (this.depth === 1 && gain === 1) return new Uint8ClampedArray(this.bytes.buffer);
    const codes = new Uint8ClampedArray(this.bytes.length / this.depth);
    const read = this.reader();
    const full = this.hdr ? 1 : 256 ** this.depth - 1;
    const table = this.hdr ? null : exposureTable(full, decodeSRGB, gain);
    for (let i = 0; i < codes.length; i++) {
      if (isAlpha(i)) codes[i] = (255 * read(i)) / full;
      else codes[i] = table ? table[read(i)] : 255 * encodeSRGB(gain * read(i));
    }
    return codes;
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
      context.drawImage(this.previewLayer, 0, 0, step * this.small.width, step * this.small.height);
      context.restore();
    }
    context.imageSmoothingEnabled = !sharp;
    if (p) context.drawImage(this.layer, p.x, p.y);
  }
}

const isAlpha = (index) => index % 4 === 3;
const encodeSRGB = (x) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
const decodeSRGB = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);

// Undoes curve.code, in preview.go.
const lightOfPreview = (share, { toe, stops }) => toe * (2 ** (share * stops) - 1);

// What each code from 0 to full shows as.
function exposureTable(full, toLight, gain) {
  return Uint8ClampedArray.from({ length: full + 1 }, (_, code) => 255 * encodeSRGB(gain * toLight(code / full)));
}

function toCanvas(image) {
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}
