// The settings of ../plain/faults.js that a real engine can be given, with the GLSL type of each.
export const signatures = {
  ROUGHNESS: 'float (float r, float m)', METALLIC: 'float (float r, float m)', READ_ROUGHNESS: 'float (float r)',
  LEVEL: 'float (float lod)', DIRECTION: 'vec3 (vec3 d)', REFLECTED: 'vec3 (vec3 v, vec3 n)', TONE: 'vec3 (vec3 c)',
  OUTPUT: 'vec3 (vec3 c)', BASE_COLOR: 'vec3 ()', BASE_CHANNELS: 'vec3 (vec3 c)', SINGLE: 'vec3 (vec3 f0, vec2 dfg)',
  DFG_ARGUMENTS: 'vec2 (float nv, float r)', F0: 'float ()', NORMAL_LENGTH: 'float ()', EXPOSURE: 'float ()',
  DIFFUSE_GAIN: 'float ()', SPECULAR_GAIN: 'float ()', BAKE_RADIANCE_FACES: 'vec3 (vec3 d)',
};

// These settings need no hook: the page or its caller sees to them, or another setting of the same form does.
const elsewhere = ['SEGMENTS', 'BAKE_CEILING', 'TOP_ROW_FIRST', 'READ_FORMAT', 'BAKE_IRRADIANCE_FACES', 'KD'];

export const isSupported = name => name in signatures || elsewhere.includes(name);
