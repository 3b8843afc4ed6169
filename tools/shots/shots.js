// Draws labelled screenshots of the standard sweep with real engines. See README.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { launch, openPage, screenshot } from './browser.js';
import { addLabels, write } from './folder.js';
import { engines, plan } from './plan.js';

const { values: flags, positionals: [out, engineName, panorama] } = parseArgs({
  allowPositionals: true,
  options: {
    set: { type: 'string', default: '0' }, only: { type: 'string', default: '' }, framings: { type: 'boolean' },
  },
});
const engine = engines[engineName];
if (!engine || !panorama) {
  const names = Object.keys(engines).join('|');
  console.error(`usage: node shots.js OUT ${names} PANORAMA.hdr [--set N] [--only REGEXP] [--framings]`);
  process.exit(2);
}
const here = import.meta.dirname;
const env = path.parse(panorama).name;
const { version } = JSON.parse(fs.readFileSync(path.join(here, 'node_modules', engine.package, 'package.json')));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shots-'));
const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();

// lightFile returns the file that the engine loads.
function lightFile(clamped) {
  const name = path.join(scratch, clamped ? 'clamped' : 'whole');
  const file = engine.cmgen ? path.join(name, `${path.basename(name)}_ibl.ktx`) : `${name}.hdr`;
  if (fs.existsSync(file)) return file;
  if (clamped) run('oiiotool', panorama, '--clamp:max=1', '-o', `${name}.hdr`);
  else fs.copyFileSync(panorama, `${name}.hdr`);
  if (engine.cmgen) run('cmgen', '--quiet', '--format=ktx', '--size=256', `--deploy=${name}`, `${name}.hdr`);
  return file;
}

function save({ name, faults, detail }, png) {
  const file = `${engineName}/${env}/${name}.png`;
  const healthy = path.join(out, engineName, env, 'healthy.png');
  if (name !== 'healthy' && fs.existsSync(healthy) && png.equals(fs.readFileSync(healthy))) {
    throw new Error(`${file} is the same as healthy.png`);
  }
  write(out, file, png);
  addLabels(out, [{ file, engine: engineName, version, env, faults, detail }]);
  console.log(file);
}

// Prefiltering is the slow part, so shots share a page unless they need another panorama or canvas.
const stages = new Map();
for (const shot of plan(engineName, Number(flags.set), flags.framings).filter(shot => shot.name.match(flags.only))) {
  const key = [shot.settings.clamped, shot.settings.msaa].join();
  stages.set(key, [...(stages.get(key) ?? []), shot]);
}

const browser = await launch();
try {
  write(out, `env/${env}.hdr`, fs.readFileSync(panorama));
  for (const shots of stages.values()) {
    const { clamped, msaa } = shots[0].settings;
    const page = await openPage(browser, `./engines/${engineName}.js`, lightFile(clamped), msaa);
    for (const shot of shots) save(shot, await screenshot(page, shot.settings));
    await page.close();
  }
} finally {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
}
