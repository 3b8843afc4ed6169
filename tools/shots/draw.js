// Draws every set that has one role in manifest.json. See README.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fetchPanorama } from './panoramas.js';

const here = import.meta.dirname;
const readJSON = (...parts) => JSON.parse(fs.readFileSync(path.join(here, ...parts)));
const manifest = readJSON('manifest.json');
const [role, out, only = ''] = process.argv.slice(2);
const sets = manifest.sets.filter(set => set.role === role && `${set.folder}/${set.engine}/${set.env}`.match(only));
if (!sets.length || !out) {
  console.error('usage: node draw.js old|tuning|held-out OUT [REGEXP]');
  process.exit(2);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shots-'));
try {
  for (const { folder = '', engine, env, set, options = [] } of sets) {
    const panorama = await fetchPanorama(env, manifest.panoramas[env], scratch);
    const args = [path.join(out, folder), engine, panorama, '--set', set, ...options];
    execFileSync(process.execPath, [path.join(here, 'shots.js'), ...args], { stdio: 'inherit' });
  }
} finally {
  fs.rmSync(scratch, { recursive: true });
}
