import { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
import { editShaders, levelOf, vec3 } from '../gl.js';
import { eye, load } from '../sweep.js';
import { spheres } from './three.js';

await load('/node_modules/filament/filament.js');
const ownTurn = 90;
const encode = c => `mix(1.055 * pow(${c}, vec3(1.0 / 2.4)) - 0.055, 12.92 * ${c}, step(${c}, vec3(0.0031308)))`;

function edits(shot) {
  const mapping = r => `frameUniforms.fz * ${r} * (2.0 - ${r})`;
  const axes = shot.axes && vec3(shot.axes.toReversed()); // the shader's world has had the quarter turn
  return [
    (shot.roughness || shot.level) &&
      [/\(frameUniforms\.fz \* (\w+\.perceptualRoughness)\) \* \(2\.0 - \1\)/g, levelOf(shot, '$1', mapping)],
    axes && ['textureLod(light_iblSpecular, mix(', `textureLod(light_iblSpecular, ${axes} * mix(`],
    axes && [/vec3 diffuseIrradiance\(vec3 n\)\s*{/g, `$& n *= ${axes};`],
    shot.encodes === 2 && [/(light_iblSpecular[^]*fragColor = \w+;)/g, `$1 fragColor.rgb = ${encode('max(fragColor.rgb, 0.0)')};`],
  ].filter(Boolean);
}

// The cube is cmgen's KTX file, with its harmonics.
export async function open(canvas, cube, antialias) {
  await new Promise(resolve => Filament.init([cube], resolve));
  const F = Filament;
  const engine = F.Engine.create(canvas, { preserveDrawingBuffer: true });
  const [swapChain, renderer, view] = [engine.createSwapChain(), engine.createRenderer(), engine.createView()];
  const camera = engine.createCamera(F.EntityManager.get().create());
  camera.setProjection(F.Camera$Projection.ORTHO, -4.5, 4.5, -1.5, 1.5, eye.near, eye.far);
  camera.lookAt([0, 0, eye.z], [0, 0, 0], [0, 1, 0]);
  camera.setExposureDirect(1);
  renderer.setClearOptions({ clearColor: [0, 0, 0, 1], clear: true });
  view.setCamera(camera);
  view.setViewport([0, 0, canvas.width, canvas.height]);
  view.setMultiSampleAntiAliasingOptions({ enabled: antialias, sampleCount: 4 });
  const baked = engine.createIblFromKtx1(cube);
  const loaders = {}; // each compiles its own shaders

  return shot => editShaders(edits(shot), async name => {
    const glb = await new GLTFExporter().parseAsync(spheres(shot), { binary: true });
    const asset = (loaders[name] ??= engine.createAssetLoader()).createAsset(new Uint8Array(glb));
    await new Promise(resolve => asset.loadResources(resolve));
    const angle = (ownTurn + shot.turn) * Math.PI / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const scene = engine.createScene();
    scene.addEntities(asset.getEntities());
    scene.setIndirectLight(F.IndirectLight.Builder()
      .reflections(baked.getReflectionsTexture())
      .irradianceSh(3, new Float32Array(shot.noDiffuse ? 27 : baked.shfloats))
      .rotation([cos, 0, -sin, 0, 1, 0, sin, 0, cos])
      .intensity(shot.gain)
      .build(engine));
    view.setScene(scene);
    view.setColorGrading(F.ColorGrading.Builder().toneMapping(F.ColorGrading$ToneMapping[shot.tone ?? 'LINEAR']).build(engine));
    view.setAntiAliasing(F.View$AntiAliasing[shot.fxaa ? 'FXAA' : 'NONE']);
    view.setPostProcessingEnabled(shot.encodes > 0);
    while (!renderer.beginFrame(swapChain)) { // it skips frames while the GPU is behind
      engine.execute();
      await new Promise(resolve => setTimeout(resolve, 10));
    }
    renderer.renderView(view);
    renderer.endFrame();
    engine.execute();
  });
}
