// Opens page.html in Chromium, on SwiftShader.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { chromium } from 'playwright-core';

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-watchdog'],
  });
}

// openPage has an engine's module load and prefilter the file `light`.
export async function openPage(browser, module, light, msaa) {
  const lightURL = `/light${path.extname(light)}`;
  const page = await browser.newPage();
  page.on('pageerror', error => console.error(error));
  page.on('console', message => message.type() === 'error' && console.error(message.text()));
  await page.route('**', route => { // nothing reaches the network
    const { pathname } = new URL(route.request().url());
    return route.fulfill({ path: pathname === lightURL ? light : path.join(import.meta.dirname, pathname) });
  });
  await page.goto('http://localhost/page.html', { timeout: 0 });
  await page.evaluate(args => prefilter(...args), [module, lightURL, msaa]);
  return page;
}

// screenshot returns a PNG file's bytes.
export async function screenshot(page, settings) {
  const url = await page.evaluate(settings => shoot(settings), settings);
  return Buffer.from(url.split(',')[1], 'base64');
}
