// Draws one set with a home-made renderer. See ../README.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { FloatType } from 'three';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { drawSet, planSet } from '../sets.js';
import { choices, designs } from './designs.js';
import { faults, harmless } from './faults.js';

const { values: flags, positionals: [out, engine, panorama] } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string', default: '0' }, only: { type: 'string', default: '' } },
});
const design = designs[engine];
if (!design || !panorama) {
  console.error(`usage: node shots.js OUT ${Object.keys(designs).join('|')} PANORAMA.hdr [--set N] [--only REGEXP]`);
  process.exit(2);
}
const sky = new HDRLoader().setDataType(FloatType).parse(fs.readFileSync(panorama));
const cwd = import.meta.dirname;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shots-'));
const [program, floats] = ['plain', 'panorama'].map(name => path.join(scratch, name));

const defines = settings =>
  Object.entries({ ...choices, ...settings }).map(([name, value]) => `#define ${name} ${value}\n`).join('');
const bakeOf = settings => Object.entries(settings).filter(([name]) => name.startsWith('BAKE_')).join();

// Shots with the same bake share a run of the program.
function draw(list) {
  const pictures = new Map();
  for (const bake of new Set(list.map(bakeOf))) {
    const batch = list.filter(settings => bakeOf(settings) === bake);
    const input = batch.map(settings => `${defines(settings)}\f`).join('');
    const bytes = execFileSync(program, [floats, sky.width, sky.height], { cwd, input, maxBuffer: Infinity });
    const size = bytes.length / batch.length;
    batch.forEach((settings, i) => pictures.set(settings, bytes.subarray(i * size, (i + 1) * size)));
  }
  return list.map(settings => pictures.get(settings));
}

try {
  execFileSync('cc', ['-O1', '-Wall', '-Werror', '-o', program, 'plain.c', '-lEGL', '-lOpenGL', '-lm'], { cwd });
  fs.writeFileSync(floats, sky.data);
  const shots = planSet(design, faults(design.settings), harmless(design.settings), Number(flags.set));
  const renderer = { engine: `plain-${engine}`, version: '1', set: design.declared };
  await drawSet(out, panorama, renderer, shots.filter(shot => shot.name.match(flags.only)), draw);
} finally {
  fs.rmSync(scratch, { recursive: true });
}
