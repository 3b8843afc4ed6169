// Draws ordinary scenes with bugs and harmless changes, and their labels.json, for tools/slips.
//
//   npm install && xvfb-run node draw.js DIR SCENE...
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { variants } from './variants.js';

const [dir, ...scenes] = process.argv.slice(2);

const page = `<script type="importmap">{"imports": {"three": "/node_modules/three/build/three.module.js"}}</script>
<script type="module" src="/page.js"></script>`;

// draw runs the page in Chromium on one of ANGLE's back ends, and saves the pictures that it posts.
async function draw(backEnd) {
  let finish;
  const finished = new Promise((resolve) => { finish = resolve; });
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    if (pathname === '/done') {
      finish(String(await buffer(request)));
    } else if (request.method === 'POST') {
      mkdirSync(dirname(join(dir, pathname)), { recursive: true });
      writeFileSync(join(dir, pathname), await buffer(request));
    } else if (pathname.endsWith('.js')) {
      response.setHeader('Content-Type', 'text/javascript').write(readFileSync(join(import.meta.dirname, pathname)));
    } else {
      response.setHeader('Content-Type', 'text/html').write(page);
    }
    response.end();
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const profile = mkdtempSync(join(tmpdir(), 'scenes'));
  const browser = spawn('chromium', [
    '--no-sandbox', '--no-first-run', '--disable-background-networking', '--ignore-gpu-blocklist',
    '--enable-unsafe-swiftshader', `--use-angle=${backEnd}`, `--user-data-dir=${profile}`,
    `http://127.0.0.1:${server.address().port}/?scenes=${scenes}&backEnd=${backEnd}`,
  ], { stdio: 'ignore' });
  console.log(await finished);
  browser.kill();
  await new Promise((gone) => browser.on('exit', gone));
  server.close();
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
}

await draw('swiftshader');
await draw('gl');
const labels = scenes.flatMap((scene) => Object.entries(variants).map(([name, { names, backEnd }]) => ({
  file: `${scene}/${name}.png`, golden: `${scene}/golden.png`, verdict: names ? 'fail' : 'pass', names,
  other_driver: backEnd !== undefined,
})));
writeFileSync(join(dir, 'labels.json'), JSON.stringify(labels, null, 1));
