import { editShaders, levelOf, vec3 } from '../gl.js';
import { baseColor, cells, eye, load, radius } from '../sweep.js';

await load('/node_modules/playcanvas/build/playcanvas.js');
const ownTurn = -90;

function edits(shot) {
  return [
    (shot.roughness || shot.level) &&
      ['saturate(1.0 - gloss) * 5.0', `clamp(${levelOf(shot, 'saturate(1.0 - gloss)', r => `${r} * 5.0`)}, 0.0, 5.0)`],
    shot.axes && [/cubeMap(Project|Rotate)\((reflDir|worldNormal)\)/g, `cubeMap$1($2 * ${vec3(shot.axes)})`],
    shot.encodes === 2 && ['gammaCorrectOutput(gl_FragColor.rgb)', 'gammaCorrectOutput($&)'],
    shot.noDiffuse && ['dDiffuseLight += processEnvironment(linear);', ''],
  ].filter(Boolean);
}

export async function open(canvas, panorama, antialias) {
  const app = new pc.Application(canvas, { graphicsDeviceOptions: { antialias, preserveDrawingBuffer: true } });
  const { scene, graphicsDevice: device } = app;
  app.setCanvasResolution(pc.RESOLUTION_FIXED, 864, 288);
  await load('/node_modules/playcanvas/scripts/posteffects/posteffect-fxaa.js');
  const sky = await new Promise((resolve, reject) =>
    app.assets.loadFromUrl(panorama, 'texture', (error, asset) => (error ? reject(error) : resolve(asset.resource))));
  scene.envAtlas = pc.EnvLighting.generateAtlas(pc.EnvLighting.generateLightingSource(sky));
  scene.layers.getLayerById(pc.LAYERID_SKYBOX).enabled = false;

  return shot => editShaders(edits(shot), name => {
    scene.skyboxRotation = new pc.Quat().setFromEulerAngles(0, ownTurn - shot.turn, 0);
    scene.exposure = shot.gain;
    const stage = new pc.Entity();
    const place = (x, y, z, component, options) => {
      const entity = new pc.Entity();
      entity.setPosition(x, y, z);
      stage.addChild(entity);
      return entity.addComponent(component, options);
    };
    app.root.addChild(stage);
    const camera = place(0, 0, eye.z, 'camera', {
      projection: pc.PROJECTION_ORTHOGRAPHIC, orthoHeight: 1.5, nearClip: eye.near, farClip: eye.far, clearColor: pc.Color.BLACK,
      toneMapping: pc[shot.tone ?? 'TONEMAP_LINEAR'], gammaCorrection: shot.encodes ? pc.GAMMA_SRGB : pc.GAMMA_NONE,
    });
    if (shot.fxaa) camera.postEffects.addEffect(new FxaaEffect(device));
    const mesh = pc.Mesh.fromGeometry(device, new pc.SphereGeometry({ radius, latitudeBands: shot.segments / 2, longitudeBands: shot.segments }));
    for (const { x, y, roughness, metallic } of cells) {
      const material = Object.assign(new pc.StandardMaterial(), { useMetalness: true, metalness: metallic, gloss: 1 - roughness });
      material.diffuse = shot.decodes ? new pc.Color(...baseColor(shot.decodes - 1)) : new pc.Color(...baseColor(0)).gamma(); // the engine decodes once
      material.shaderChunks.glsl.set('litUserDeclarationPS', `float ${name};`);
      material.update();
      place(x, y, 0, 'render', { meshInstances: [new pc.MeshInstance(mesh, material)] });
    }
    app.update(0);
    app.render();
    stage.destroy();
  });
}
