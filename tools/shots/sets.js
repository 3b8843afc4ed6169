// Makes a set from a renderer's table of faults, and stores those of its pictures in which the faults show.
import fs from 'node:fs';
import path from 'node:path';
import { PNG } from 'pngjs';
import { addLabels, write } from './folder.js';

// A fault shows if it changes so many pixels by so many codes.
const visible = { pixels: 500, codes: 4 };

// A set has more than one form of these.
const formsPerSet = {
  'tone-mapped': 3, 'cube-face-flipped': 3, 'cube-faces-swapped': 2, 'max-lod-low': 2, 'diffuse-gain': 2,
  'specular-level': 2, 'roughness-mip-too-sharp': 2, 'roughness-mip-too-blurry': 2, 'normals-unnormalized': 2,
  'channels-swapped': 2,
};

const pairsPerSet = 3;
const pairs = [
  ['max-lod-zero', 'srgb-encode-missing'], ['diffuse-gain', 'env-rotated'], ['max-lod-low', 'srgb-decode-missing'],
  ['roughness-inverted', 'env-flipped-y'], ['flipped-y', 'srgb-encode-missing'], ['srgb-on-data', 'exposure'],
  ['metallic-missing', 'env-mirrored'], ['roughness-mip-too-sharp', 'tone-mapped'], ['diffuse-gain', 'max-lod-zero'],
  ['channels-swapped', 'flipped-y'], ['mips-not-prefiltered', 'srgb-encode-twice'],
  ['cube-faces-swapped', 'srgb-decode-missing'], ['specular-level', 'env-rotated'],
];

// planSet returns the shots of a set, the healthy one first. `faults` gives the forms of each name and `harmless` the
// variants, all as {detail, settings}. A shot's twins are its settings with one fault left out.
export function planSet({ detail, settings }, faults, harmless, number) {
  const nth = (list, n) => list[n % list.length];
  const apply = forms => Object.assign({ ...settings }, ...forms.map(form => form.settings));
  const shot = (name, names, forms) => ({
    name, faults: names, detail: forms.map(form => form.detail).join('; and '), settings: apply(forms),
    accept: names.length === 1 ? forms[0].accept : undefined,
    twins: names.map((_, i) => apply(forms.toSpliced(i, 1))),
  });
  const singles = Object.entries(faults).flatMap(([name, forms]) => {
    const length = Math.min(formsPerSet[name] ?? 1, forms.length);
    const nthShot = i => shot(i ? `${name}.${i + 1}` : name, [name], [nth(forms, length * number + i)]);
    return Array.from({ length }, (_, i) => nthShot(i));
  });
  const possible = pairs.filter(pair => pair.every(name => faults[name]?.length));
  const doubles = Array.from({ length: pairsPerSet }, (_, i) => nth(possible, pairsPerSet * number + i))
    .map(pair => shot(pair.join('+'), pair, pair.map(name => nth(faults[name], number + 1))));
  const variants = Object.entries(harmless).map(([name, form]) => shot(`healthy.${name}`, [], [form]));
  return [shot('healthy', [], [{ detail }]), ...singles, ...doubles, ...variants];
}

function differVisibly(a, b) {
  let count = 0;
  for (let i = 0; i < a.length; i += 3) {
    const codes = Math.max(Math.abs(a[i] - b[i]), Math.abs(a[i + 1] - b[i + 1]), Math.abs(a[i + 2] - b[i + 2]));
    if (codes >= visible.codes) count++;
  }
  return count >= visible.pixels;
}

// drawSet adds shots to the folder `out`. `draw` takes a list of settings, and returns 864 x 288 RGB bytes for each.
export async function drawSet(out, panorama, { engine, version, set }, shots, draw) {
  const keys = [...new Set(shots.flatMap(shot => [shot.settings, ...shot.twins]).map(s => JSON.stringify(s)))];
  const pictures = await draw(keys.map(key => JSON.parse(key)));
  const pictureOf = settings => pictures[keys.indexOf(JSON.stringify(settings))];
  const env = path.parse(panorama).name;
  const labels = [];
  for (const { name, faults, detail, accept, settings, twins } of shots) {
    const file = `${engine}/${env}/${name}.png`;
    const data = pictureOf(settings);
    if (!twins.every(twin => differVisibly(data, pictureOf(twin)))) {
      console.log(`${file} is left out, as it does not show: ${detail}`);
      continue;
    }
    const format = { colorType: 2, inputColorType: 2, inputHasAlpha: false, filterType: 1 };
    write(out, file, PNG.sync.write({ width: 864, height: 288, data }, format));
    labels.push({ file, engine, version, env, faults, detail, set, accept });
  }
  write(out, `env/${env}.hdr`, fs.readFileSync(panorama));
  addLabels(out, labels);
  console.log(`${engine}/${env}: ${labels.length} shots`);
}
