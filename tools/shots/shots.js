// Draws labelled screenshots of the standard sweep with real engines. See README.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { engines, plan } from './plan.js';

const { values: flags, positionals: [out, engineName, panorama] } = parseArgs({
  allowPositionals: true,
  options: { set: { type: 'string', default: '0' }, only: { type: 'string', default: '' }, framings: { type: 'boolean' } },
});
const engine = engines[engineName];
if (!engine || !panorama) {
  console.error(`usage: node shots.js OUT ${Object.keys(engines).join('|')} PANORAMA.hdr [--set N] [--only REGEXP] [--framings]`);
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

async function openPage(browser, { clamped, msaa }) {
  const light = lightFile(clamped);
  const lightURL = `/light${path.extname(light)}`;
  const page = await browser.newPage();
  page.on('pageerror', error => console.error(error));
  page.on('console', message => message.type() === 'error' && console.error(message.text()));
  await page.route('**', route => { // nothing reaches the network
    const { pathname } = new URL(route.request().url());
    return route.fulfill({ path: pathname === lightURL ? light : path.join(here, pathname) });
  });
  await page.goto('http://localhost/page.html', { timeout: 0 });
  await page.evaluate(args => prefilter(...args), [engineName, lightURL, msaa]);
  return page;
}

function write(file, bytes) {
  const target = path.join(out, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(`${target}.${process.pid}`, bytes);
  fs.renameSync(`${target}.${process.pid}`, target);
}

function save({ name, faults, detail }, png) {
  const file = `${engineName}/${env}/${name}.png`;
  const healthy = path.join(out, engineName, env, 'healthy.png');
  if (name !== 'healthy' && fs.existsSync(healthy) && png.equals(fs.readFileSync(healthy))) throw new Error(`${file} is the same as healthy.png`);
  write(file, png);
  const index = path.join(out, 'labels.json');
  const others = fs.existsSync(index) ? JSON.parse(fs.readFileSync(index)).filter(label => label.file !== file) : [];
  write('labels.json', JSON.stringify([...others, { file, engine: engineName, version, env, faults, detail }], null, 1));
  console.log(file);
}

// Prefiltering is the slow part, so shots share a page unless they need another panorama or canvas.
const stages = new Map();
for (const shot of plan(engineName, Number(flags.set), flags.framings).filter(shot => shot.name.match(flags.only))) {
  const key = [shot.settings.clamped, shot.settings.msaa].join();
  stages.set(key, [...(stages.get(key) ?? []), shot]);
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run('which', 'chromium'),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-watchdog'],
});
try {
  write(`env/${env}.hdr`, fs.readFileSync(panorama));
  for (const shots of stages.values()) {
    const page = await openPage(browser, shots[0].settings);
    for (const shot of shots) {
      const url = await page.evaluate(settings => shoot(settings), shot.settings);
      save(shot, Buffer.from(url.split(',')[1], 'base64'));
    }
    await page.close();
  }
} finally {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
}
