// Times a receding floor on Mesa's llvmpipe, under one sampler state.
//
// A frame is 1920 x 1080: a clear, one quad that reaches the horizon, one lookup a pixel in a
// 64 x 64 sRGB chequer at its derivatives' level, an sRGB encode, and a read-back.

#include "llvmpipe.h"

enum { WIDTH = 1920, HEIGHT = 1080, SIZE = 64 };

static const char *SHADERS[] = {
    "#version 330 core\n"
    "out vec2 at;\n"
    "void main() {\n"
    "  vec2 ground = vec2(gl_VertexID & 1, gl_VertexID >> 1) * vec2(120, 60) - vec2(60, 0);\n"
    "  float up = -0.966 + 0.259 * ground.y, ahead = 0.259 + 0.966 * ground.y;\n"
    "  at = ground / 2;\n"
    "  gl_Position = vec4(1.732 * ground.x * 9 / 16, 1.732 * up, ahead - 0.2, ahead);\n"
    "}\n",
    "#version 330 core\n"
    "in vec2 at;\n"
    "uniform sampler2D map;\n"
    "out vec4 colour;\n"
    "void main() { colour = vec4(texture(map, at).rgb, 1); }\n"};

static const struct { const char *name; GLenum min, mag, wrap; float anisotropy; } STATES[] = {
    {"trilinear", GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT, 1},
    {"nearest", GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST, GL_REPEAT, 1},
    {"border", GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_BORDER, 1},
    {"anisotropic", GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT, 16}};

static void set_up(void) {
  GLuint framebuffer, array, texture;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, WIDTH, HEIGHT);
  glViewport(0, 0, WIDTH, HEIGHT);
  glEnable(GL_FRAMEBUFFER_SRGB);
  use_program(SHADERS[0], SHADERS[1]);
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  static unsigned char texels[SIZE * SIZE][4];
  for (int i = 0; i < SIZE * SIZE; i++) memset(texels[i], (i % SIZE / 8 + i / SIZE / 8) % 2 ? 230 : 40, 4);
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glGenerateMipmap(GL_TEXTURE_2D);
  if (glGetError()) die("the set-up failed");
}

int main(int argc, char **argv) {
  static unsigned char pixels[WIDTH * HEIGHT][4];
  size_t s = 0, states = sizeof STATES / sizeof *STATES;
  while (argc == 3 && s < states && strcmp(argv[1], STATES[s].name)) s++;
  if (argc != 3 || s == states) die("usage: llvmpipe_floor trilinear|nearest|border|anisotropic FRAMES");
  open_context();
  set_up();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, STATES[s].min);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, STATES[s].mag);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, STATES[s].wrap);
  glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, STATES[s].anisotropy);
  double best = INFINITY;
  for (int frame = 0; frame <= atoi(argv[2]); frame++) {  // the first compiles the shaders
    double start = now_ms(CLOCK_PROCESS_CPUTIME_ID);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    best = fmin(best, now_ms(CLOCK_PROCESS_CPUTIME_ID) - start);
  }
  if (glGetError()) die("OpenGL error");
  int covered = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i++) covered += pixels[i][3] != 0;
  printf("cpu_ms %.2f\npixels %d\n", best, covered);
}
