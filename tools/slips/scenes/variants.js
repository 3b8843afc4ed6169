// What is changed in a scene. A bug has the names that are right for it, and a harmless change has none.
const local = ['local-change'];

export const variants = {
  'aniso-lost': { anisotropy: 1, names: ['blurrier'] },
  'mip-bias-1': { bias: 1, names: ['blurrier'] },
  'mip-bias-2': { bias: 2, names: ['blurrier'] },
  'mips-lost': { mips: false, names: ['sharper'] },
  'nearest-filter': { nearest: true, names: ['sharper', 'blurrier'] },
  'render-scale-50': { scale: 0.5, names: ['blurrier'] },
  'render-scale-75': { scale: 0.75, names: ['blurrier'] },
  'no-srgb-encode': { encode: false, names: ['srgb-encode-missing'] },
  'aces': { tone: 'ACESFilmicToneMapping', names: ['tone-mapped'] },
  'agx': { tone: 'AgXToneMapping', names: ['tone-mapped'] },
  'neutral': { tone: 'NeutralToneMapping', names: ['tone-mapped'] },
  'exposure': { tone: 'LinearToneMapping', exposure: 1.4, names: ['exposure'] },
  'red-blue-swapped': { swap: true, names: ['channels-swapped'] },
  'upside-down': { flip: true, names: ['flipped-y'] },
  'shift-1px': { offset: [0, 1], names: ['shifted'] },
  'zoom': { zoom: 1.06, names: ['resized'] },
  'nothing-drawn': { hide: 'world', names: ['blank'] },
  'object-missing': { hide: 'object', names: local },
  'wire-missing': { hide: 'wire', names: local },
  'normal-green-flipped': { green: -1, names: local },
  'premultiplied-twice': { twice: true, names: [...local, 'alpha-premultiplied'] },
  'text-digit': { text: ['Lap 3 of 8', 'Gap 12.56 s'], names: local },
  'text-minus': { text: ['Lap 3 of 8', 'Gap -12.50 s'], names: local },
  'text-point-lost': { text: ['Lap 3 of 8', 'Gap 1250 s'], names: local },
  'text-tofu': { text: ['Lap \u25a1 of 8', 'Gap 12.50 s'], names: local },
  'ok-aniso-8': { anisotropy: 8 },
  'ok-camera-epsilon': { epsilon: 1e-4 },
  'ok-dither': { dither: true },
  'ok-jitter-eighth-px': { offset: [0.125, 0.125] },
  'ok-jitter-quarter-px': { offset: [0.25, 0.25] },
  'ok-other-driver': { backEnd: 'gl' },
};

export const healthy = {
  anisotropy: 16, bias: 0, mips: true, scale: 1, encode: true, tone: 'NoToneMapping', exposure: 1, offset: [0, 0],
  zoom: 1, green: 1, epsilon: 0, dither: false, text: ['Lap 3 of 8', 'Gap 12.50 s'], backEnd: 'swiftshader',
};
