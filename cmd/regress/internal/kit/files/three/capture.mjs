// Draws index.html in a headless browser, and saves the canvas's pixels unaltered.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import which from 'which';

const kit = new URL('..', import.meta.url);

function findBrowser() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'chrome'];
  const path = process.env.CHROMIUM || names.map(name => which.sync(name, { nothrow: true })).find(Boolean);
  if (!path) throw new Error('Chromium is not on PATH: install it, or set CHROMIUM to its path');
  return path;
}

async function capture(query) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-watchdog'], // WebGL with no GPU
  });
  try {
    const page = await browser.newPage();
    await page.route('**', route => { // the kit's files answer every request, so no server is needed
      const path = fileURLToPath(new URL(`.${new URL(route.request().url()).pathname}`, kit));
      return route.fulfill({ path }).catch(error => {
        console.error(error.message);
        return route.abort();
      });
    });
    await page.goto(`http://localhost/three/index.html${query}`, { timeout: 0 });
    const url = await page.evaluate(() => window.screenshot);
    if (!url) throw new Error('the page drew nothing');
    return Buffer.from(url.split(',')[1], 'base64');
  } finally {
    await browser.close();
  }
}

try {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'max-lod-zero': { type: 'boolean' } } });
  if (positionals.length !== 1) throw new Error('usage: node capture.mjs OUT.png [--max-lod-zero]');
  writeFileSync(positionals[0], await capture(values['max-lod-zero'] ? '?max-lod-zero' : ''));
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
