// Draws one set with a held-out engine, and those faults of the home-made renderers that fit it. See ../README.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { PNG } from 'pngjs';
import { launch, openPage, screenshot } from '../browser.js';
import { GL, designs } from '../plain/designs.js';
import { faults, harmless } from '../plain/faults.js';
import { drawSet, planSet } from '../sets.js';
import { isSupported } from './settings.js';

// `like` is a home-made design that can have the same faults.
const engines = {
  'three-r128': { package: 'three-r128', like: designs.mobile, detail: 'MeshStandardMaterial, PMREM, MSAA' },
  'khronos': { package: '@khronosgroup/gltf-viewer', like: designs.viewer, detail: 'a cube of 128, 256 samples, MSAA' },
};

const { values: flags, positionals: [out, name, panorama] } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string', default: '0' }, only: { type: 'string', default: '' } },
});
const engine = engines[name];
if (!engine || !panorama) {
  console.error(`usage: node shots.js OUT ${Object.keys(engines).join('|')} PANORAMA.hdr [--set N] [--only REGEXP]`);
  process.exit(2);
}
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shots-'));
const browser = await launch();

function lightFile(ceiling) {
  if (!ceiling) return panorama;
  const clamped = path.join(scratch, 'clamped.hdr');
  execFileSync('oiiotool', [panorama, `--clamp:max=${ceiling}`, '-o', clamped]);
  return clamped;
}

// readBack returns RGB bytes, with the slips of a read-back that the settings ask for.
function readBack({ width, height, data }, { TOP_ROW_FIRST = 1, READ_FORMAT = GL.RGB }) {
  const bytes = Buffer.alloc(3 * width * height);
  const channels = READ_FORMAT === GL.BGR ? [2, 1, 0] : [0, 1, 2];
  for (let y = 0; y < height; y++) {
    const row = TOP_ROW_FIRST ? y : height - 1 - y;
    for (let x = 0; x < width; x++) {
      for (let c = 0; c < 3; c++) bytes[3 * (y * width + x) + c] = data[4 * (row * width + x) + channels[c]];
    }
  }
  return bytes;
}

async function draw(list) {
  const pictures = new Map();
  for (const ceiling of new Set(list.map(settings => settings.BAKE_CEILING))) {
    const page = await openPage(browser, `./web/${name}.js`, lightFile(ceiling), true);
    for (const settings of list.filter(settings => settings.BAKE_CEILING === ceiling)) {
      pictures.set(settings, readBack(PNG.sync.read(await screenshot(page, settings)), settings));
    }
    await page.close();
  }
  return list.map(settings => pictures.get(settings));
}

try {
  const fits = form => Object.keys(form.settings).every(isSupported);
  const forms = Object.entries(faults(engine.like.settings)).map(([fault, all]) => [fault, all.filter(fits)]);
  const variants = Object.entries(harmless(engine.like.settings)).filter(([, form]) => fits(form));
  const healthy = { detail: engine.detail, settings: { SEGMENTS: 64 } };
  const shots = planSet(healthy, Object.fromEntries(forms), Object.fromEntries(variants), Number(flags.set));
  const folder = path.join(import.meta.dirname, '..', 'node_modules', engine.package);
  const { version } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json')));
  await drawSet(out, panorama, { engine: name, version }, shots.filter(shot => shot.name.match(flags.only)), draw);
} finally {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
}
