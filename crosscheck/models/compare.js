// Draws glTF models with three.js and with regress, and judges each pair at the level cross-renderer.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';

const regress = process.env.REGRESS ?? 'regress';

// read returns a model's JSON, with its files by their full paths, and the binary chunk of a GLB as a data URI.
function read(file) {
  const bytes = readFileSync(file);
  const isBinary = bytes.toString('latin1', 0, 4) === 'glTF';
  const end = isBinary ? 20 + bytes.readUInt32LE(12) : bytes.length;
  const model = JSON.parse(bytes.toString('utf8', isBinary ? 20 : 0, end));
  for (const source of [...model.buffers, ...model.images ?? []]) {
    if (source.uri === undefined && source.bufferView === undefined) {
      source.uri = `data:application/octet-stream;base64,${bytes.toString('base64', end + 8)}`;
    } else if (source.uri && !source.uri.startsWith('data:')) {
      source.uri = path.relative(out, path.resolve(path.dirname(file), decodeURIComponent(source.uri)));
    }
  }
  return model;
}

function addRoot(model, node) {
  model.scenes[model.scene ?? 0].nodes.unshift(model.nodes.push(node) - 1);
}

// staged returns a model in the page's pose, with the page's camera first among the nodes and last among the cameras.
// With --own-camera, the model's one camera is used.
function staged(model, stage, view) {
  model = structuredClone(model);
  for (const [index, transform] of Object.entries(stage.transforms)) Object.assign(model.nodes[index], transform);
  if (view.lamps) addLamps(model, stage);
  if (options['own-camera']) return model;
  model.cameras ??= [];
  addRoot(model, { ...stage.node, camera: model.cameras.push(stage.camera) - 1 });
  return model;
}

// addLamps puts a light of each type round a model, each giving an irradiance of about 2 at its centre.
function addLamps(model, { center, radius, node }) {
  const at = offset => offset.map((x, i) => center[i] + x * radius);
  const intensity = 8 * radius ** 2;
  const lamps = [
    [{ type: 'point', color: [1, 0.5, 0.3], intensity, range: 8 * radius }, { translation: at([1.6, 0.6, 1]) }],
    [{ type: 'spot', color: [0.3, 0.6, 1], intensity, spot: { innerConeAngle: 0.12, outerConeAngle: 0.17 } }, node],
    [{ type: 'directional', color: [0.6, 1, 0.6], intensity: 1.5 }, { rotation: [-0.5, -0.5, 0, Math.SQRT1_2] }],
  ];
  model.extensionsUsed = [...model.extensionsUsed ?? [], 'KHR_lights_punctual'];
  model.extensions = { ...model.extensions, KHR_lights_punctual: { lights: lamps.map(([light]) => light) } };
  lamps.forEach(([, { translation, rotation }], light) => {
    addRoot(model, { translation, rotation, extensions: { KHR_lights_punctual: { light } } });
  });
}

function views(model) {
  const all = [{ name: 'rest', environment: true }];
  if (model.skins && model.animations) all.push({ name: 'posed', environment: true, posed: true });
  all.push(model.extensions?.KHR_lights_punctual ? { name: 'lights' } : { name: 'lamps', lamps: true });
  return all;
}

// judge prints a row of the table, and returns whether the pair agrees.
function judge(stem, view) {
  const drawn = spawnSync(regress, [
    'render', '--model', `${stem}.gltf`, '--allow-outside', '--engine', 'three-r188', '--size', '512x384',
    '--set', `environment.intensity=${view.environment ? 1 : 0}`, '-o', `${stem}.regress.png`,
  ], { stdio: ['ignore', 'ignore', 'inherit'] });
  if (drawn.status !== 0) {
    console.log(`| ${path.basename(stem)} | refused | | | |`);
    return false;
  }
  const judged = spawnSync(regress, [
    'compare', `${stem}.three.png`, `${stem}.regress.png`, '--level', 'cross-renderer', '--diagnose', '0', '--json',
  ]);
  const { ssim, color, mean } = JSON.parse(judged.stdout);
  const verdict = judged.status === 0 ? 'pass' : 'FAIL';
  console.log(`| ${path.basename(stem)} | ${verdict} | ${ssim.toFixed(3)} | ${color.toFixed(1)} | ${mean.toFixed(2)} |`);
  return judged.status === 0;
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true, options: { 'own-camera': { type: 'boolean' } },
});
const [out, ...files] = positionals.map(name => path.resolve(name));
if (files.length === 0) {
  console.error('usage: node compare.js [--own-camera] OUT_DIR MODEL...');
  process.exit(2);
}
mkdirSync(out, { recursive: true });
const panorama = path.join(out, 'terrace.hdr');
execFileSync(regress, ['convert', 'builtin:terrace', panorama]);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-watchdog'],
});
const page = await browser.newPage();
page.on('pageerror', error => console.error(error));
await page.route('**', route => { // files answer every request, so nothing reaches the network
  return route.fulfill({ path: decodeURIComponent(new URL(route.request().url()).pathname) });
});
await page.goto(`http://localhost${import.meta.dirname}/page.html`, { timeout: 0 });
await page.evaluate(url => prefilter(url), panorama);

console.log('| picture | verdict | least SSIM | worst colour error | mean error |\n| --- | --- | --- | --- | --- |');
for (const file of files) {
  const model = read(file);
  for (const view of views(model)) {
    const stem = path.join(out, `${path.parse(file).name}.${view.name}`);
    const stage = await page.evaluate(args => stage(...args), [file, view.posed]);
    writeFileSync(`${stem}.gltf`, JSON.stringify(staged(model, stage, view)));
    const url = await page.evaluate(args => draw(...args), [`${stem}.gltf`, view.environment]);
    writeFileSync(`${stem}.three.png`, Buffer.from(url.split(',')[1], 'base64'));
    if (!judge(stem, view)) process.exitCode = 1;
  }
}
await browser.close();
