// Changes to what an engine asks of WebGL, for the faults that it has no setting for.
const GL = WebGL2RenderingContext.prototype;

let edits = [];
const compile = GL.shaderSource;
GL.shaderSource = function (shader, text) {
  for (const edit of edits) {
    const edited = text.replaceAll(edit.find, edit.replacement);
    edit.used ||= edited !== text;
    text = edited;
  }
  compile.call(this, shader, text);
};

// editShaders applies [find, replacement] pairs to the shaders that draw compiles. It gives draw a name for the
// edits, with which to miss the engine's program cache.
export async function editShaders(pairs, draw) {
  const name = pairs.flat().join();
  const fresh = !names.has(name);
  if (fresh) names.set(name, `EDIT_${names.size}`);
  edits = pairs.map(([find, replacement]) => ({ find, replacement }));
  await draw(names.get(name));
  const unused = edits.find(edit => !edit.used);
  edits = [];
  if (fresh && unused) throw new Error(`no shader has ${unused.find}`);
}
const names = new Map();

let cubeState = {};
for (const method of ['drawElements', 'drawElementsInstanced']) {
  const draw = GL[method];
  GL[method] = function (...args) {
    const before = Object.keys(cubeState).length ? swapCubeState(this, cubeState) : null;
    draw.apply(this, args);
    if (before) swapCubeState(this, before);
  };
}

// overrideCubeSampler sets parameters, such as {TEXTURE_MAX_LOD: 0}, on the cube of each draw from now on.
export function overrideCubeSampler(state) {
  cubeState = state;
}

function swapCubeState(gl, state) {
  const program = gl.getParameter(gl.CURRENT_PROGRAM);
  const count = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
  const cube = Array.from({ length: count }, (_, i) => gl.getActiveUniform(program, i))
    .find(uniform => uniform.type === gl.SAMPLER_CUBE && !uniform.name.includes('fog'));
  if (!cube) return null;

  const active = gl.getParameter(gl.ACTIVE_TEXTURE);
  gl.activeTexture(gl.TEXTURE0 + gl.getUniform(program, gl.getUniformLocation(program, cube.name)));
  const sampler = gl.getParameter(gl.SAMPLER_BINDING);
  const before = {};
  for (const [name, value] of Object.entries(state)) {
    before[name] = sampler ? gl.getSamplerParameter(sampler, gl[name]) : gl.getTexParameter(gl.TEXTURE_CUBE_MAP, gl[name]);
    if (sampler) gl.samplerParameteri(sampler, gl[name], gl[value] ?? value);
    else gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl[name], gl[value] ?? value);
  }
  gl.activeTexture(active);
  return before;
}

// levelOf returns the GLSL for the level that a shot reads, given the engine's roughness and its own mapping.
export function levelOf(shot, roughness, mapping) {
  const misread = (shot.roughness ?? 'r').replaceAll(/\br\b/g, `(${roughness})`);
  return `(${(shot.level ?? 'lod').replaceAll(/\blod\b/g, `(${mapping(`(${misread})`)})`)})`;
}

export const vec3 = numbers => `vec3(${numbers.map(n => n.toFixed(1))})`;
