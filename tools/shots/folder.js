// A folder of labelled pictures. Its files are replaced whole, so that it can be read while it grows.
import fs from 'node:fs';
import path from 'node:path';

export function write(out, file, bytes) {
  const target = path.join(out, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(`${target}.${process.pid}`, bytes);
  fs.renameSync(`${target}.${process.pid}`, target);
}

export function addLabels(out, labels) {
  const index = path.join(out, 'labels.json');
  const earlier = fs.existsSync(index) ? JSON.parse(fs.readFileSync(index)) : [];
  const others = earlier.filter(old => !labels.some(label => label.file === old.file));
  write(out, 'labels.json', JSON.stringify([...others, ...labels], null, 1));
}
