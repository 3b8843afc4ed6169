
// The levels are those of locate.go. Blue is within the limits, and red to yellow is beyond.
const atLimit = 128;
const withinRamp = [[30, 50, 150, 130], [70, 150, 255, 255]];
const beyondRamp = [[200, 0, 50, 255], [255, 255, 110, 255]];

const heatColors = Array.from({ length: 256 }, (_, level) => {
  if (level === 0) return [0, 0, 0, 0];
  const [from, to] = level < atLimit ? withinRamp : beyondRamp;
  const share = (level % atLimit) / atLimit;
  return from.map((start, channel) => Math.round(start + (to[channel] - start) * share));
});

// A HeatMap is a picture of one channel. It covers the area that the two pictures share.
class HeatMap extends Picture {
  // Makes the layers that draw shows. A pixel that differs is never quite clear, even if it is forgiven.
  colorize(actual, stored) {
    if (this.small) {
      const jpegNoise = 8;
      const { data, width } = this.small;
      const level = (x, y) => data[4 * (y * width + x)];
      this.previewLayer = paintHeat(this.small, (x, y) => (level(x, y) < jpegNoise ? 0 : level(x, y)));
    }
    if (!this.patch) return;
    const { x: left, y: top, width } = this.patch;
    const differs = comparer(actual, stored);
    this.layer = paintHeat(this.patch, (x, y) => this.bytes[y * width + x] || Number(differs(left + x, top + y)));
  }
}

// Returns a function that tells whether two pictures differ at a pixel.
function comparer(a, b) {
  if (a.depth !== b.depth) return () => false;
  const wordsOfA = new Uint32Array(a.bytes.buffer);
  const wordsOfB = new Uint32Array(b.bytes.buffer);
  const words = a.depth; // in a pixel of four channels
  return (x, y) => {
    const inA = a.indexOf(x, y) * words;
    const inB = b.indexOf(x, y) * words;
    for (let k = 0; k < words; k++) {
      if (wordsOfA[inA + k] !== wordsOfB[inB + k]) return true;
    }
    return false;
  };
}

function paintHeat({ width, height }, levelAt) {
  const palette = new Uint32Array(new Uint8Array(heatColors.flat()).buffer);
  const pixels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) pixels[y * width + x] = palette[levelAt(x, y)];
  }
  return toCanvas(new ImageData(new Uint8ClampedArray(pixels.buffer), width));
}
