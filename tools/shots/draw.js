// Draws every set that has one role in manifest.json. See README.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fetchPanorama } from './panoramas.js';
import { designs } from './plain/designs.js';
import { engines } from './plan.js';

const here = import.meta.dirname;
const manifest = JSON.parse(fs.readFileSync(path.join(here, 'manifest.json')));
const [role, out, only = ''] = process.argv.slice(2);

// A set that names no panorama is drawn under each one of its role.
const panoramas = Object.keys(manifest.panoramas).filter(name => manifest.panoramas[name].role === role);
const sets = manifest.sets.filter(set => set.role === role)
  .flatMap(set => (set.env ? [set] : panoramas.map(env => ({ ...set, env }))))
  .filter(({ folder = '', engine, env }) => path.join(folder, engine, env).match(only));
if (!sets.length || !out) {
  console.error('usage: node draw.js old|tuning|held-out OUT [REGEXP]');
  process.exit(2);
}

// commandFor returns the interpreter and the script that draw an engine's sets.
function commandFor(engine) {
  if (['godot', 'eevee', 'galacean'].includes(engine)) return [process.env.PYTHON ?? 'python3', 'scripted/draw.py'];
  if (engine in engines) return [process.execPath, 'shots.js'];
  return [process.execPath, engine in designs ? 'plain/shots.js' : 'web/shots.js'];
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shots-'));
try {
  for (const { folder = '', engine, env, set, options = [] } of sets) {
    const panorama = await fetchPanorama(env, manifest.panoramas[env], scratch);
    const args = [path.join(out, folder), engine, panorama, '--set', set, ...options];
    const [interpreter, script] = commandFor(engine);
    execFileSync(interpreter, [path.join(here, script), ...args], { stdio: 'inherit' });
  }
} finally {
  fs.rmSync(scratch, { recursive: true });
}
