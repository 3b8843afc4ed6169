// Times a textured model on Mesa's llvmpipe. The program in ../model writes its input and checks its picture.
//
// A frame is a clear, one draw with back-face culling and a depth test, and a read-back. Each pixel takes a
// trilinear fetch from an sRGB texture at its derivatives' level and, if it is lit, the lighting of the sweep.

#include "llvmpipe.h"

static const char *VERTEX_SHADER =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "uniform mat4 clip;\n"
    "uniform vec3 eye;\n"
    "out vec3 toEye, worldNormal;\n"
    "out vec2 at;\n"
    "void main() {\n"
    "  toEye = eye - position, worldNormal = normal, at = uv;\n"
    "  gl_Position = clip * vec4(position, 1.0) * vec4(1.0, -1.0, 1.0, 1.0);\n"
    "}\n";

static const char *UNLIT_SHADER =
    "#version 330 core\n"
    "in vec2 at;\n"
    "uniform sampler2D map;\n"
    "out vec4 colour;\n"
    "void main() { colour = vec4(texture(map, at).rgb, 1.0); }\n";

static const char *LIT_SHADER =
    "#version 330 core\n"
    "in vec3 toEye, worldNormal;\n"
    "in vec2 at;\n"
    "uniform sampler2D map, dfg;\n"
    "uniform samplerCube cube;\n"
    "uniform vec3 sh[9];\n"
    "uniform float metallic, roughness, lod;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "  vec3 base = texture(map, at).rgb, n = normalize(worldNormal), view = normalize(toEye);\n"
    "  float nv = dot(n, view);\n"
    "  vec3 radiance = textureLod(cube, 2.0 * nv * n - view, lod).rgb;\n"
    "  vec2 ab = textureLod(dfg, vec2(nv, roughness), 0.0).rg;\n"
    "  vec3 e = sh[0] + sh[1] * n.y + sh[2] * n.z + sh[3] * n.x\n"
    "         + sh[4] * (n.y * n.x) + sh[5] * (n.y * n.z) + sh[6] * (3.0 * n.z * n.z - 1.0)\n"
    "         + sh[7] * (n.z * n.x) + sh[8] * (n.x * n.x - n.y * n.y);\n"
    "  vec3 f0 = mix(vec3(0.04), base, metallic);\n"
    "  colour = vec4(base * (1.0 - metallic) * max(e, 0.0) + radiance * (f0 * ab.x + ab.y), 1.0);\n"
    "}\n";

// The input starts with this, as peerHeader in ../model/peer.go. Its arrays follow in the order in which they are read.
static struct {
  int width, height, lit, vertices, indices, map_size, cube_size, cube_levels, dfg_size;
  float metallic, roughness, clip[16], eye[3], sh[9][3];
} in;

// Returns the input's next bytes, which last until the next call.
static void *next(size_t size) {
  static void *data;
  if (!(data = realloc(data, size)) || fread(data, size, 1, stdin) != 1) die("the input is short");
  return data;
}

static void upload_mesh(void) {
  GLuint array, buffers[4];
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glGenBuffers(4, buffers);
  for (int attribute = 0; attribute < 3; attribute++) {
    int floats = attribute == 2 ? 2 : 3, size = 4 * floats * in.vertices;
    glBindBuffer(GL_ARRAY_BUFFER, buffers[attribute]);
    glBufferData(GL_ARRAY_BUFFER, size, next(size), GL_STATIC_DRAW);
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(attribute);
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[3]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, 4 * in.indices, next(4 * in.indices), GL_STATIC_DRAW);
}

static void upload_textures(void) {
  bind_new_texture(0, GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
  for (int level = 0, size = in.map_size; size > 0; level++, size /= 2)
    glTexImage2D(GL_TEXTURE_2D, level, GL_SRGB8_ALPHA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, next(4 * size * size));

  bind_new_texture(1, GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, in.cube_levels - 1);
  for (int level = 0, size = in.cube_size; level < in.cube_levels; level++, size /= 2)
    for (int face = 0; face < 6; face++)
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA32F, size, size, 0, GL_RGB, GL_FLOAT,
                   next(12 * size * size));

  bind_new_texture(2, GL_TEXTURE_2D, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, in.dfg_size, in.dfg_size, 0, GL_RGB, GL_FLOAT,
               next(12 * in.dfg_size * in.dfg_size));
}

static void set_uniforms(GLuint program) {
  glUniformMatrix4fv(glGetUniformLocation(program, "clip"), 1, GL_TRUE, in.clip);
  glUniform3fv(glGetUniformLocation(program, "eye"), 1, in.eye);
  glUniform3fv(glGetUniformLocation(program, "sh"), 9, in.sh[0]);
  glUniform1f(glGetUniformLocation(program, "metallic"), in.metallic);
  glUniform1f(glGetUniformLocation(program, "roughness"), in.roughness);
  glUniform1f(glGetUniformLocation(program, "lod"), in.roughness * (in.cube_levels - 1));
  glUniform1i(glGetUniformLocation(program, "cube"), 1);
  glUniform1i(glGetUniformLocation(program, "dfg"), 2);
}

int main(int argc, char **argv) {
  if (argc != 3) die("usage: llvmpipe_model WARM_FRAMES OUT.ppm <INPUT");
  memcpy(&in, next(sizeof in), sizeof in);
  open_context();
  make_target(in.width, in.height);
  set_uniforms(use_program(VERTEX_SHADER, in.lit ? LIT_SHADER : UNLIT_SHADER));
  upload_mesh();
  upload_textures();
  unsigned char *pixels = malloc((size_t)in.width * in.height * 4);
  if (!pixels) die("out of memory");

  double best = INFINITY;
  for (int i = 0; i <= atoi(argv[1]); i++) {  // the first compiles the shaders
    double start = now_ms(CLOCK_PROCESS_CPUTIME_ID);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, in.indices, GL_UNSIGNED_INT, NULL);
    glReadPixels(0, 0, in.width, in.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    best = fmin(best, now_ms(CLOCK_PROCESS_CPUTIME_ID) - start);
  }
  if (glGetError()) die("OpenGL error");
  printf("%.2f\n", best);
  write_ppm(argv[2], pixels, in.width, in.height);
  return 0;
}
