// Times the standard sweep on Mesa's llvmpipe. The script beside this file builds and runs it.
//
// The work per frame is fixed so that other renderers can match it: clear, 27 draws of a
// 3,968-triangle sphere with back-face culling and a depth test, and per pixel one seamless
// trilinear cube fetch, one bilinear DFG fetch, SH9 diffuse and an sRGB encode; then read-back.
// The textures are closed-form stand-ins: this program is a clock, not a reference picture.

#include "llvmpipe.h"

enum { COLS = 9, ROWS = 3, SLICES = 64, STACKS = 32, CUBE_SIZE = 256, DFG_SIZE = 128 };

static const char *VERTEX_SHADER =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "uniform mat4 mvp;\n"
    "uniform mat3 normalMatrix;\n"
    "out vec3 worldNormal;\n"
    "void main() {\n"
    "  worldNormal = normalMatrix * normal;\n"
    "  gl_Position = mvp * vec4(position, 1.0);\n"
    "}\n";

static const char *FRAGMENT_SHADER =
    "#version 330 core\n"
    "in vec3 worldNormal;\n"
    "uniform samplerCube cube;\n"
    "uniform sampler2D dfg;\n"
    "uniform vec3 sh[9], diffuse, f0, view;\n"
    "uniform float roughness, lod;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "  vec3 n = normalize(worldNormal);\n"
    "  float nv = dot(n, view);\n"
    "  vec3 radiance = textureLod(cube, 2.0 * nv * n - view, lod).rgb;\n"
    "  vec2 ab = textureLod(dfg, vec2(nv, roughness), 0.0).rg;\n"
    "  vec3 e = sh[0] + sh[1] * n.y + sh[2] * n.z + sh[3] * n.x\n"
    "         + sh[4] * (n.y * n.x) + sh[5] * (n.y * n.z) + sh[6] * (3.0 * n.z * n.z - 1.0)\n"
    "         + sh[7] * (n.z * n.x) + sh[8] * (n.x * n.x - n.y * n.y);\n"
    "  colour = vec4(diffuse * max(e, 0.0) + radiance * (f0 * ab.x + ab.y), 1.0);\n"
    "}\n";

static const float SH[9][3] = {
    {.55f, .55f, .60f}, {.23f, .24f, .28f},  {.08f, .06f, .03f},
    {-.07f, -.04f, .02f}, {.03f, .02f, .01f}, {.04f, .03f, .02f},
    {-.01f, -.01f, -.02f}, {.02f, .01f, .01f}, {.03f, .02f, .03f},
};
static const float BASE_COLOUR[3] = {0.7454042f, 0.4341536f, 0.2158605f};  // #E0B080, linear

static GLuint make_program(void) {
  GLuint program = use_program(VERTEX_SHADER, FRAGMENT_SHADER);
  const float identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  glUniformMatrix3fv(glGetUniformLocation(program, "normalMatrix"), 1, GL_FALSE, identity);
  glUniform3fv(glGetUniformLocation(program, "sh"), 9, SH[0]);
  glUniform3f(glGetUniformLocation(program, "view"), 0, 0, 1);
  glUniform1i(glGetUniformLocation(program, "cube"), 0);
  glUniform1i(glGetUniformLocation(program, "dfg"), 1);
  return program;
}

// Uploads a unit UV sphere and returns its index count.
static int make_sphere(void) {
  static float vertices[(STACKS + 1) * (SLICES + 1)][3];
  static GLushort indices[STACKS * SLICES * 6];
  int count = 0;
  for (int j = 0; j <= STACKS; j++) {
    for (int i = 0; i <= SLICES; i++) {
      double theta = M_PI * j / STACKS, phi = 2 * M_PI * (i % SLICES) / SLICES;
      int a = j * (SLICES + 1) + i, b = a + SLICES + 1;
      vertices[a][0] = sin(theta) * sin(phi);
      vertices[a][1] = cos(theta);
      vertices[a][2] = sin(theta) * cos(phi);
      if (j == STACKS || i == SLICES) continue;
      if (j > 0) indices[count++] = a, indices[count++] = b, indices[count++] = a + 1;
      if (j < STACKS - 1) indices[count++] = a + 1, indices[count++] = b, indices[count++] = b + 1;
    }
  }
  GLuint array, buffers[2];
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glGenBuffers(2, buffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, count * sizeof *indices, indices, GL_STATIC_DRAW);
  for (int attribute = 0; attribute < 2; attribute++) {  // on a unit sphere, normal = position
    glVertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(attribute);
  }
  return count;
}

// A sky gradient under a ripple whose frequency halves with each level.
static void make_cube(void) {
  static float texels[CUBE_SIZE * CUBE_SIZE][4];
  bind_new_texture(0, GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  for (int level = 0, size = CUBE_SIZE; size > 0; level++, size /= 2) {
    for (int face = 0; face < 6; face++) {
      for (int i = 0; i < size * size; i++) {
        float s = (2 * (i % size) + 1.f) / size - 1, t = (2 * (i / size) + 1.f) / size - 1;
        const float directions[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                        {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
        const float *d = directions[face];
        float scale = 1 / sqrtf(1 + s * s + t * t), k = size / 10.f * scale;
        float ripple = sinf(k * d[0]) * sinf(k * d[2]);
        for (int c = 0; c < 3; c++)
          texels[i][c] = .6f + (.25f + .05f * c) * d[1] * scale + (.3f - .05f * c) * ripple;
        texels[i][3] = 1;
      }
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA32F, size, size, 0,
                   GL_RGBA, GL_FLOAT, texels);
    }
  }
}

static void make_dfg(void) {
  static float texels[DFG_SIZE * DFG_SIZE][2];
  for (int i = 0; i < DFG_SIZE * DFG_SIZE; i++) {
    float nv = (i % DFG_SIZE + .5f) / DFG_SIZE, roughness = (i / DFG_SIZE + .5f) / DFG_SIZE;
    float fresnel = powf(1 - nv, 5) * (1 - roughness), energy = 1 - .6f * roughness * roughness;
    texels[i][0] = energy * (1 - fresnel);
    texels[i][1] = energy * fresnel;
  }
  bind_new_texture(1, GL_TEXTURE_2D, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, DFG_SIZE, DFG_SIZE, 0, GL_RG, GL_FLOAT, texels);
}

static void draw_frame(GLuint program, int index_count, int width, int height, void *pixels) {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (int row = 0; row < ROWS; row++) {
    for (int col = 0; col < COLS; col++) {
      float roughness = col / (COLS - 1.f), metallic = 1 - row / (ROWS - 1.f);
      float diffuse[3], f0[3];
      for (int c = 0; c < 3; c++) {
        diffuse[c] = BASE_COLOUR[c] * (1 - metallic);
        f0[c] = .04f * (1 - metallic) + BASE_COLOUR[c] * metallic;
      }
      const float mvp[16] = {[0] = .9f / COLS, [5] = .9f / ROWS, [10] = -.45f, [15] = 1,
                             [12] = (2 * col + 1.f) / COLS - 1, [13] = 1 - (2 * row + 1.f) / ROWS};
      glUniformMatrix4fv(glGetUniformLocation(program, "mvp"), 1, GL_FALSE, mvp);
      glUniform3fv(glGetUniformLocation(program, "diffuse"), 1, diffuse);
      glUniform3fv(glGetUniformLocation(program, "f0"), 1, f0);
      glUniform1f(glGetUniformLocation(program, "roughness"), roughness);
      // Never a whole number, so that every pixel really blends two levels.
      glUniform1f(glGetUniformLocation(program, "lod"), .1f + 5 * roughness);
      glDrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_SHORT, NULL);
    }
  }
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

int main(int argc, char **argv) {
  const char *usage = "usage: llvmpipe_sweep [-s WIDTHxHEIGHT] [-n WARM_FRAMES] [-o OUT.ppm]";
  int width = 1728, height = 576, frames = 30;
  const char *out = NULL;
  for (int option; (option = getopt(argc, argv, "s:n:o:")) != -1;) {
    if (option == 'o') out = optarg;
    else if (option == 'n') frames = atoi(optarg);
    else if (option != 's' || sscanf(optarg, "%dx%d", &width, &height) != 2) die(usage);
  }
  if (width < 1 || height < 1 || frames < 0) die(usage);

  open_context();
  make_target(width, height);
  GLuint program = make_program();
  int index_count = make_sphere();
  double textures = -now_ms(CLOCK_PROCESS_CPUTIME_ID);
  make_cube();
  make_dfg();
  textures += now_ms(CLOCK_PROCESS_CPUTIME_ID);
  unsigned char *pixels = malloc((size_t)width * height * 4);
  if (!pixels) die("out of memory");

  draw_frame(program, index_count, width, height, pixels);
  if (glGetError()) die("OpenGL error");
  printf("renderer %s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
  printf("first_frame_cpu_ms %.1f\n", now_ms(CLOCK_PROCESS_CPUTIME_ID));
  printf("texture_setup_cpu_ms %.1f\n", textures);

  double best_cpu = INFINITY, best_wall = INFINITY;
  for (int i = 0; i < frames; i++) {
    double cpu = now_ms(CLOCK_PROCESS_CPUTIME_ID), wall = now_ms(CLOCK_MONOTONIC);
    draw_frame(program, index_count, width, height, pixels);
    best_cpu = fmin(best_cpu, now_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu);
    best_wall = fmin(best_wall, now_ms(CLOCK_MONOTONIC) - wall);
  }
  if (frames > 0) printf("warm_cpu_ms %.2f\nwarm_wall_ms %.2f\n", best_cpu, best_wall);
  if (out) write_ppm(out, pixels, width, height);
  return 0;
}
