// A small image-based renderer on OpenGL 3.3, whose design and faults are all settings. See ../README.md.
//
//     plain PANORAMA WIDTH HEIGHT < settings > pictures
//
// The input is blocks of "#define NAME VALUE" lines, each ended by a form feed. A block heads the shaders, and this
// file reads some of its values too. The first block bakes, and each draws the sweep as 864 x 288 x 3 bytes.
// The panorama is raw RGBA floats, top row first.

#define _GNU_SOURCE
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 864, HEIGHT = 288, CELLS = 27 };
enum { PANORAMA, SOURCE, RADIANCE, IRRADIANCE, HARMONICS, TABLE, FRAME, UNITS }; // texture units
static const char *samplers[] = {"panorama", "source", "radiance", "irradiance", "harmonics", "table", "frame"};

typedef struct {
  GLuint name;
  GLenum target;
  int width, height, levels;
} Texture;

typedef struct {
  int width, height;
  size_t count;
  float *values;
} Panorama;

static Texture textures[UNITS];
static char *settings;

static const char *text(const char *name) {
  char key[64];
  snprintf(key, sizeof key, "#define %s ", name);
  const char *line = strstr(settings, key);
  if (!line) errx(1, "%s is not set", name);
  return line + strlen(key);
}

static double number(const char *name) { return strtod(text(name), NULL); }

static int at_least_one(int n) { return n > 1 ? n : 1; }

static void open_context(void) {
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (!eglInitialize(display, NULL, NULL)) errx(1, "no surfaceless EGL display");
  eglBindAPI(EGL_OPENGL_API);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) errx(1, "no OpenGL 3.3 context");
  GLuint vertices; // empty: the vertex shaders make their own
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  glEnable(GL_CULL_FACE);
}

static char *read_text(const char *path) {
  char *contents = NULL;
  size_t capacity = 0;
  FILE *file = fopen(path, "r");
  if (!file || getdelim(&contents, &capacity, 0, file) < 0) err(1, "%s", path);
  fclose(file);
  return contents;
}

// use_program makes the two named functions of a file the entry points.
static GLuint use_program(const char *path, const char *vertex, const char *fragment) {
  GLuint program = glCreateProgram();
  char *common = read_text("common.glsl"), *tones = read_text("tones.glsl"), *body = read_text(path);
  char head[64], tail[64], log[4096];
  for (int stage = 0; stage < 2; stage++) {
    snprintf(head, sizeof head, "#version 330 core\n#define FRAGMENT %d\n", stage);
    snprintf(tail, sizeof tail, "void main() { %s(); }\n", stage ? fragment : vertex);
    const char *parts[] = {head, settings, common, tones, body, tail};
    GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, 6, parts, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled) errx(1, "%s: %s", path, log);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  for (int unit = 0; unit < UNITS; unit++) glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
  free(common);
  free(tones);
  free(body);
  return program;
}

static Texture select_texture(int unit) {
  glActiveTexture(GL_TEXTURE0 + unit);
  return textures[unit];
}

static void new_texture(int unit, GLenum target, GLenum format, int width, int height, int levels) {
  textures[unit] = (Texture){0, target, width, height, levels};
  glGenTextures(1, &textures[unit].name);
  glBindTexture(target, select_texture(unit).name);
  glTexStorage2D(target, levels, format, width, height);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(target, GL_TEXTURE_WRAP_S, width == 2 * height ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static GLuint new_framebuffer(void) {
  GLuint framebuffer;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  return framebuffer;
}

// fill runs a function of bake.glsl over the first levels of a texture, and clears the others.
static void fill(int unit, const char *function, int levels) {
  Texture t = textures[unit];
  GLuint program = use_program("bake.glsl", "cover", function);
  int cube = t.target == GL_TEXTURE_CUBE_MAP;
  for (int level = 0; level < t.levels; level++) {
    for (int face = 0; face < (cube ? 6 : 1); face++) {
      GLenum image = cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D;
      glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image, t.name, level);
      glViewport(0, 0, at_least_one(t.width >> level), at_least_one(t.height >> level));
      glUniform1i(glGetUniformLocation(program, "face"), face);
      glUniform1f(glGetUniformLocation(program, "level"), level);
      glClear(GL_COLOR_BUFFER_BIT);
      if (level < levels) glDrawArrays(GL_TRIANGLES, 0, 3);
    }
  }
}

// reload reads a cube back and uploads it as a careless loader would. The setting has two characters a face: the
// number of the face whose picture it gets, and whether that is flipped (f), mirrored (m), turned (q, h) or not (.).
static void reload(int unit, const char *setting) {
  const char *how = text(setting);
  if (strncmp(how, "none", 4) == 0) return;
  Texture t = select_texture(unit);
  for (int level = 0; level < t.levels; level++) {
    int n = at_least_one(t.width >> level), last = n - 1;
    float(*faces)[n][n][4] = malloc(7 * sizeof *faces); // the seventh is the one being uploaded
    for (int face = 0; face < 6; face++)
      glGetTexImage(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA, GL_FLOAT, faces[face]);
    for (int face = 0; face < 6; face++) {
      int from = how[2 * face] - '0', move = how[2 * face + 1];
      for (int y = 0; y < n; y++) {
        for (int x = 0; x < n; x++) {
          int row = move == 'q' ? x : strchr("fh", move) ? last - y : y;
          int column = move == 'q' ? last - y : strchr("mh", move) ? last - x : x;
          memcpy(faces[6][y][x], faces[from][row][column], sizeof(float[4]));
        }
      }
      glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, 0, 0, n, n, GL_RGBA, GL_FLOAT, faces[6]);
    }
    free(faces);
  }
}

static Panorama load_panorama(const char *path, int width, int height) {
  size_t row = 4 * (size_t)width;
  Panorama p = {width, height, row * height, calloc(row * height, sizeof(float))};
  FILE *file = fopen(path, "rb");
  if (!file) err(1, "%s", path);
  for (int y = height - 1; y >= 0; y--)
    if (fread(p.values + y * row, sizeof(float), row, file) != row) errx(1, "%s: too short", path);
  fclose(file);
  float ceiling = number("BAKE_CEILING");
  for (size_t i = 0; i < p.count; i++) p.values[i] = fminf(p.values[i], ceiling);
  return p;
}

// spoil makes texels NaN, or takes them through half floats in units that put the peak past their range. It says
// whether it did either. The conversion is the processor's, since Mesa's saturates.
static int spoil(Panorama p) {
  int holes = number("BAKE_NAN_TEXELS");
  for (int i = 0; i < holes; i++) {
    float *texel = p.values + 4 * (rand() % (p.count / 4));
    texel[0] = texel[1] = texel[2] = NAN;
  }
  float overflow = number("BAKE_OVERFLOW"), peak = 0;
  if (!overflow) return holes;
  for (size_t i = 0; i < p.count; i++) peak = fmaxf(peak, p.values[i]);
  float units = overflow * 65504 / peak;
  for (size_t i = 0; i < p.count; i++) p.values[i] = (float)(_Float16)(p.values[i] * units) / units;
  return 1;
}

static void make_source(Panorama p) {
  int size = number("BAKE_SOURCE_SIZE");
  new_texture(PANORAMA, GL_TEXTURE_2D, GL_RGBA32F, p.width, p.height, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, p.width, p.height, GL_RGBA, GL_FLOAT, p.values);
  new_texture(SOURCE, GL_TEXTURE_CUBE_MAP, GL_RGBA32F, size, size, log2(size) + 1);
  fill(SOURCE, "project", 1);
  reload(SOURCE, "BAKE_SOURCE_FACES");
  glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
}

static void bake(Panorama panorama) {
  int size = number("BAKE_SIZE"), table = number("BAKE_TABLE_SIZE");
  new_framebuffer();
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  make_source(panorama);
  new_texture(IRRADIANCE, GL_TEXTURE_CUBE_MAP, GL_RGBA16F, 16, 16, 1);
  fill(IRRADIANCE, "convolve", 1);
  reload(IRRADIANCE, "BAKE_IRRADIANCE_FACES");
  new_texture(HARMONICS, GL_TEXTURE_2D, GL_RGBA32F, 9, 1, 1);
  fill(HARMONICS, "expand", 1);
  new_texture(TABLE, GL_TEXTURE_2D, number("BAKE_TABLE_FORMAT"), table, table, 1);
  fill(TABLE, "integrate", 1);

  if (spoil(panorama)) make_source(panorama); // only now, as one such texel in the irradiance leaves no picture
  GLenum target = number("BAKE_LAYOUT") == number("CUBE") ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
  int width = number("BAKE_LAYOUT") == number("EQUIRECT") ? 2 * size : size;
  new_texture(RADIANCE, target, number("BAKE_FORMAT"), width, size, number("BAKE_LEVELS"));
  fill(RADIANCE, "prefilter", number("BAKE_FILLED_LEVELS"));
  if (number("BAKE_GENERATE_MIPMAP")) glGenerateMipmap(target);
  reload(RADIANCE, "BAKE_RADIANCE_FACES");
}

static GLuint new_target(GLenum format, int samples) {
  GLuint framebuffer = new_framebuffer(), buffer;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, WIDTH, HEIGHT);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffer);
  return framebuffer;
}

static void set_samplers(void) {
  (number("SEAMLESS") ? glEnable : glDisable)(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  Texture radiance = select_texture(RADIANCE);
  glBindTexture(radiance.target, radiance.name);
  glTexParameteri(radiance.target, GL_TEXTURE_MIN_FILTER, number("MIN_FILTER"));
  glTexParameterf(radiance.target, GL_TEXTURE_MAX_LOD, number("MAX_LOD"));
  glTexParameteri(radiance.target, GL_TEXTURE_MAX_LEVEL, number("MAX_LEVEL"));
  if (!number("RADIANCE_BOUND")) glBindTexture(radiance.target, 0);
  glBindTexture(GL_TEXTURE_2D, select_texture(TABLE).name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, number("TABLE_WRAP"));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, number("TABLE_WRAP"));
  if (!number("TABLE_BOUND")) glBindTexture(GL_TEXTURE_2D, 0);
}

static void draw(void) {
  GLenum format = number("FLOAT_FRAME") ? GL_RGBA16F : GL_RGBA8;
  int segments = number("SEGMENTS");
  set_samplers();
  GLuint scene = new_target(format, number("MSAA") ? 4 : 0);
  glViewport(0, 0, WIDTH, HEIGHT);
  glClear(GL_COLOR_BUFFER_BIT);
  use_program("sweep.glsl", "place", "shade");
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3 * segments * segments, CELLS);

  new_texture(FRAME, GL_TEXTURE_2D, format, WIDTH, HEIGHT, 1);
  new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[FRAME].name, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, scene);
  glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  if (number("FLOAT_FRAME")) {
    new_target(GL_RGBA8, 0);
    use_program("sweep.glsl", "cover", "present");
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
}

static void write_picture(void) {
  static unsigned char rows[HEIGHT][WIDTH][3];
  GLint drawn;
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
  glReadPixels(0, 0, WIDTH, HEIGHT, number("READ_FORMAT"), GL_UNSIGNED_BYTE, rows);
  GLenum error = glGetError();
  if (error) errx(1, "OpenGL error %#x", error);
  for (int y = 0; y < HEIGHT; y++) fwrite(rows[number("TOP_ROW_FIRST") ? HEIGHT - 1 - y : y], sizeof *rows, 1, stdout);
}

int main(int argc, char **argv) {
  if (argc != 4) errx(2, "usage: plain PANORAMA WIDTH HEIGHT < settings > pictures");
  open_context();
  size_t capacity = 0;
  for (ssize_t length; (length = getdelim(&settings, &capacity, '\f', stdin)) > 0;) {
    settings[length - 1] = '\n';
    if (!textures[PANORAMA].name) bake(load_panorama(argv[1], atoi(argv[2]), atoi(argv[3])));
    draw();
    write_picture();
  }
}
