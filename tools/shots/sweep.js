// The standard sweep, as every engine here builds it.
export const radius = 0.45;
export const eye = { z: 1000, near: 990, far: 1010 };

export const cells = [0, 1, 2].flatMap(row =>
  [0, 1, 2, 3, 4, 5, 6, 7, 8].map(column => ({ x: column - 4, y: 1 - row, roughness: column / 8, metallic: 1 - row / 2 })));

const decode = c => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);

// baseColor returns #E0B080 after so many decodings from sRGB.
export function baseColor(decodes) {
  return decodes ? baseColor(decodes - 1).map(decode) : [0xe0 / 255, 0xb0 / 255, 0x80 / 255];
}

export function load(src) {
  return new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement('script'), { src, onload, onerror })));
}
