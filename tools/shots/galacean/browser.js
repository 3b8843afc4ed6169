// Draws each job in the file that SHOTS names, with sweep.js in Chromium.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-watchdog'],
});
try {
  const page = await browser.newPage();
  page.on('pageerror', error => console.error(error));
  page.on('console', message => message.type() === 'error' && console.error(message.text()));
  await page.route('**', route => { // nothing reaches the network
    const { pathname, searchParams } = new URL(route.request().url());
    return route.fulfill({ path: searchParams.get('file') ?? path.join(import.meta.dirname, '..', pathname) });
  });
  await page.goto('http://localhost/galacean/page.html', { timeout: 0 });
  for (const job of JSON.parse(fs.readFileSync(process.env.SHOTS))) {
    const url = await page.evaluate(async job => (await import('./sweep.js')).shoot(job), job);
    fs.writeFileSync(job.file, Buffer.from(url.split(',')[1], 'base64'));
  }
} finally {
  await browser.close();
}
