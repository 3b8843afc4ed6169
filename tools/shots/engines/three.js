import * as THREE from 'three';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { FXAAPass } from 'three/addons/postprocessing/FXAAPass.js';
import { editShaders, levelOf, vec3 } from '../gl.js';
import { baseColor, cells, eye, radius } from '../sweep.js';

export function spheres(shot) {
  const geometry = new THREE.SphereGeometry(radius, shot.segments, shot.segments / 2);
  const color = new THREE.Color(...baseColor(shot.decodes));
  return new THREE.Group().add(...cells.map(({ x, y, roughness, metallic }) => {
    const material = new THREE.MeshStandardMaterial({ color, roughness, metalness: metallic, dithering: !!shot.dither });
    return new THREE.Mesh(geometry, material).translateX(x).translateY(y);
  }));
}

function edits(shot) {
  const mapping = r => `ENVMAP_MAX_LOD * ${r} * ( 2.0 - ${r} )`;
  return [
    (shot.roughness || shot.level) && ['ENVMAP_MAX_LOD * r * ( 2.0 - r )', levelOf(shot, 'r', mapping)],
    shot.axes && [/envMapRotation \* (worldNormal|reflectVec)/g, `envMapRotation * ($1 * ${vec3(shot.axes)})`],
    shot.encodes === 2 && ['linearToOutputTexel( gl_FragColor )', 'linearToOutputTexel( $& )'],
    shot.noDiffuse && ['getIBLIrradiance( geometryNormal )', 'vec3( 0.0 )'],
  ].filter(Boolean);
}

// The pass reads the finished canvas, since FXAA wants encoded values.
function applyFXAA(renderer, width, height) {
  const texture = new THREE.CanvasTexture(renderer.domElement);
  const pass = Object.assign(new FXAAPass(), { renderToScreen: true });
  Object.assign(texture, { generateMipmaps: false, minFilter: THREE.LinearFilter });
  renderer.initTexture(texture);
  pass.setSize(width, height);
  pass.render(renderer, null, { texture });
}

export async function open(canvas, panorama, antialias) {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias, preserveDrawingBuffer: true });
  const sky = await new HDRLoader().loadAsync(panorama);
  sky.mapping = THREE.EquirectangularReflectionMapping;

  return shot => editShaders(edits(shot), name => {
    const [width, height] = shot.size ?? [864, 288];
    const half = 0.5 / (shot.cell ?? width / 9);
    const camera = new THREE.OrthographicCamera(-width * half, width * half, height * half, -height * half, eye.near, eye.far);
    const scene = new THREE.Scene().add(spheres(shot));
    scene.traverse(({ material }) => material && (material.defines[name] = ''));
    scene.environment = sky;
    scene.environmentIntensity = shot.gain;
    scene.environmentRotation.y = THREE.MathUtils.degToRad(shot.turn);

    renderer.setSize(width, height);
    renderer.setClearColor(shot.background ?? 'black');
    renderer.toneMapping = THREE[shot.tone ?? 'NoToneMapping'];
    renderer.outputColorSpace = shot.encodes ? THREE.SRGBColorSpace : THREE.LinearSRGBColorSpace;
    renderer.autoClear = true;
    if (shot.sky) { // An orthographic camera sees one point of the sky.
      renderer.render(Object.assign(new THREE.Scene(), { background: sky }), new THREE.PerspectiveCamera(40, width / height));
      renderer.autoClear = false;
    }
    renderer.render(scene, camera.translateZ(eye.z));
    if (shot.fxaa) applyFXAA(renderer, width, height);
  });
}
