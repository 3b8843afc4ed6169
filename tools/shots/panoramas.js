// Finds the manifest's panoramas, checks that they are the ones it means, and stores them as Radiance files.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export function dataPath(name) {
  if (!process.env.REGRESS_DATA) throw new Error(`set REGRESS_DATA to the folder that holds ${name}`);
  return path.join(process.env.REGRESS_DATA, name);
}

// Each source returns the bytes of one of its files.
const sources = {
  data: name => fs.readFileSync(dataPath(name)),
  blender: name => fs.readFileSync(path.join('/usr/share/blender/datafiles/studiolights/world', name)),
  async pmndrs(name) {
    const { default: url } = await import(`@pmndrs/assets/hdri/${name}.js`);
    return Buffer.from(url.split(',')[1], 'base64');
  },
  builtin(name, scratch) {
    const file = path.join(scratch, name);
    execFileSync('regress', ['convert', `builtin:${path.parse(name).name}`, file]);
    return fs.readFileSync(file);
  },
};

// fetchPanorama writes SCRATCH/NAME.hdr and returns that path.
export async function fetchPanorama(name, { source, file, sha256 }, scratch) {
  const target = path.join(scratch, `${name}.hdr`);
  const bytes = await sources[source](file, scratch);
  const hash = createHash('sha256').update(bytes).digest('hex');
  if (hash !== sha256) throw new Error(`${file} from ${source} has the SHA-256 ${hash}, and the manifest ${sha256}`);
  if (file.endsWith('.hdr')) {
    fs.writeFileSync(target, bytes);
    return target;
  }
  const original = path.join(scratch, file);
  fs.writeFileSync(original, bytes);
  execFileSync('oiiotool', [original, '--ch', 'R,G,B', '--clamp:min=0', '-o', target]); // lossy EXRs ring below zero
  return target;
}
