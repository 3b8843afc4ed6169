// Draws each variant that is meant for this back end, lays a HUD over it, and posts the picture.
import * as THREE from 'three';
import { build } from './scenes.js';
import { healthy, variants } from './variants.js';

const query = new URLSearchParams(location.search);

function picture(renderer, name, v) {
  const { scene, camera, setting } = build(name, v), [width, height] = setting.size;
  renderer.setSize(width * v.scale, height * v.scale, false);
  renderer.outputColorSpace = v.encode ? THREE.SRGBColorSpace : THREE.LinearSRGBColorSpace;
  renderer.toneMapping = THREE[v.tone];
  renderer.toneMappingExposure = v.exposure;
  renderer.shadowMap.enabled = true;
  renderer.render(scene, camera);

  const canvas = new OffscreenCanvas(width, height), pen = canvas.getContext('2d', { willReadFrequently: true });
  if (v.flip) pen.setTransform(1, 0, 0, -1, 0, height);
  pen.drawImage(renderer.domElement, 0, 0, width, height);
  pen.resetTransform();
  if (v.swap) {
    const image = pen.getImageData(0, 0, width, height), bytes = image.data;
    for (let i = 0; i < bytes.length; i += 4) [bytes[i], bytes[i + 2]] = [bytes[i + 2], bytes[i]];
    pen.putImageData(image, 0, 0);
  }
  pen.fillStyle = setting.paper ? '#f4f0e8' : '#181c20';
  pen.fillRect(width - 150, height - 52, 140, 44);
  pen.fillStyle = setting.paper ? '#222' : '#eee';
  pen.font = setting.font;
  v.text.forEach((line, i) => pen.fillText(line, width - 142, height - 34 + 17 * i));
  return canvas.convertToBlob();
}

async function drawAll() {
  const renderer = new THREE.WebGLRenderer({ antialias: true }), gl = renderer.getContext();
  for (const name of query.get('scenes').split(',')) {
    for (const [title, variant] of Object.entries({ golden: {}, ...variants })) {
      const v = { ...healthy, ...variant };
      if (v.backEnd !== query.get('backEnd')) continue;
      await fetch(`/${name}/${title}.png`, { method: 'POST', body: await picture(renderer, name, v) });
    }
  }
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
}

fetch('/done', { method: 'POST', body: await drawAll().catch((error) => error.stack) });
