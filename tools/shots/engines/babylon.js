import { editShaders, levelOf } from '../gl.js';
import { baseColor, cells, eye, load, radius } from '../sweep.js';

await load('/node_modules/babylonjs/babylon.js');
const B = BABYLON;
const ownTurn = 90;

function edits(shot) {
  const mapping = r => `getLodFromAlphaG(vReflectionMicrosurfaceInfos.x,${r}*${r})*vReflectionMicrosurfaceInfos.y+vReflectionMicrosurfaceInfos.z`;
  return [
    (shot.roughness || shot.level) &&
      [/reflectionLOD=reflectionLOD\*vReflectionMicrosurfaceInfos[^;]*;/g, `reflectionLOD=${levelOf(shot, 'sqrt(alphaG)', mapping)};`],
    shot.encodes === 2 && ['toGammaSpace(result.rgb)', 'toGammaSpace($&)'],
  ].filter(Boolean);
}

export async function open(canvas, panorama, antialias) {
  const engine = new B.Engine(canvas, antialias, { preserveDrawingBuffer: true, useExactSrgbConversions: true });
  const scene = Object.assign(new B.Scene(engine), { useRightHandedSystem: true, clearColor: new B.Color4(0, 0, 0, 1) });
  const camera = new B.FreeCamera('camera', new B.Vector3(0, 0, eye.z), scene);
  camera.setTarget(B.Vector3.Zero());
  Object.assign(camera, {
    mode: B.Camera.ORTHOGRAPHIC_CAMERA, orthoLeft: -4.5, orthoRight: 4.5, orthoTop: 1.5, orthoBottom: -1.5, minZ: eye.near, maxZ: eye.far,
  });
  const cube = await new Promise((resolve, reject) => {
    const texture = new B.HDRCubeTexture(panorama, scene, 128, false, true, false, true, () => resolve(texture), reject);
  });
  scene.environmentTexture = cube;
  const harmonics = cube.sphericalPolynomial;

  return shot => editShaders(edits(shot), async name => {
    const turn = B.Matrix.RotationY(B.Tools.ToRadians(ownTurn - shot.turn));
    cube.setReflectionTextureMatrix(B.Matrix.Scaling(...(shot.axes ?? [1, 1, 1])).multiply(turn));
    cube.sphericalPolynomial = shot.noDiffuse ? new B.SphericalPolynomial() : harmonics;
    const fxaa = shot.fxaa && Object.assign(new B.FxaaPostProcess('fxaa', 1, camera), { samples: antialias ? 4 : 1 });
    Object.assign(scene.imageProcessingConfiguration, {
      exposure: shot.gain, ditheringEnabled: !!shot.dither, applyByPostProcess: shot.encodes === 0,
      toneMappingEnabled: !!shot.tone, toneMappingType: B.ImageProcessingConfiguration[shot.tone] ?? 0,
    });
    const meshes = cells.map(({ x, y, roughness, metallic }) => {
      const mesh = B.MeshBuilder.CreateSphere('sphere', { diameter: 2 * radius, segments: shot.segments / 2 - 2 }, scene);
      mesh.position.set(x, y, 0);
      mesh.material = Object.assign(new B.PBRMaterial('material', scene), {
        albedoColor: new B.Color3(...baseColor(shot.decodes)), roughness, metallic,
      });
      new B.MaterialPluginBase(mesh.material, name, 0, { [name]: true }, true, true);
      return mesh;
    });
    await scene.whenReadyAsync();
    if (fxaa) await fxaa.getEffect().whenCompiledAsync();
    scene.render();
    if (fxaa) fxaa.dispose();
    for (const mesh of meshes) mesh.dispose();
  });
}
