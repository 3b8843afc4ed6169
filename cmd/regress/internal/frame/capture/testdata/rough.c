// Draws one pixel of a rough mirror, which reads level 2 of a cube, and prints the level that it got.
//
//   rough STYLE MAX_LOD [crash]
//
// STYLE is one of the ways in which programs bind a texture and its sampler. It needs no display.
// Under RenderDoc it captures its one frame.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <renderdoc_app.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 8, LEVELS = 4, UNIT = 3 };

static const char *style;
static float maxLOD;
static EGLDisplay display;
static GLuint cube;

static int is(const char *name) { return strcmp(style, name) == 0; }

static void need(int met, const char *what) {
  if (!met) {
    fprintf(stderr, "%s failed\n", what);
    exit(2);
  }
}

static EGLContext enterContext(EGLContext shared) {
  const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
  EGLConfig config;
  EGLint count;
  eglBindAPI(is("es") ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  need(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1, "eglChooseConfig");
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  EGLContext context = eglCreateContext(display, config, shared, is("es") ? es : core);
  need(context && eglMakeCurrent(display, surface, surface, context), "making a context");
  return context;
}

// Each level's red is its number.
static const void *texels(int level) {
  static GLubyte face[SIZE * SIZE][4];
  for (int i = 0; i < SIZE * SIZE; i++) face[i][0] = level;
  return face;
}

static void makeMutableCube(void) {
  glGenTextures(1, &cube);
  glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
  for (int level = 0; level < LEVELS; level++)
    for (int face = 0; face < 6; face++)
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA8, SIZE >> level, SIZE >> level, 0, GL_RGBA,
                   GL_UNSIGNED_BYTE, texels(level));
  glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameterf(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LOD, maxLOD);
}

static void *loadOnThread(void *shared) {
  enterContext(shared);
  makeMutableCube();
  glFinish();
  eglReleaseThread();
  return NULL;
}

// The texture's own state is the opposite of the sampler's, which must win.
static void bindWithSampler(void) {
  GLuint sampler, storage;
  glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &storage);
  glTextureStorage2D(storage, LEVELS, GL_RGBA8, SIZE, SIZE);
  for (int level = 0; level < LEVELS; level++)
    for (int face = 0; face < 6; face++)
      glTextureSubImage3D(storage, level, 0, 0, face, SIZE >> level, SIZE >> level, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          texels(level));
  cube = storage;
  if (is("view")) {
    glGenTextures(1, &cube);
    glTextureView(cube, GL_TEXTURE_CUBE_MAP, storage, GL_RGBA8, 0, LEVELS, 0, 6);
  }
  glTextureParameterf(cube, GL_TEXTURE_MAX_LOD, maxLOD ? 0 : 1000);
  glCreateSamplers(1, &sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glSamplerParameterfv(sampler, GL_TEXTURE_MAX_LOD, &maxLOD);
  if (is("multibind")) {
    glBindTextures(UNIT - 1, 2, (GLuint[]){0, cube});
    glBindSamplers(UNIT - 1, 2, (GLuint[]){0, sampler});
  } else {
    glBindTextureUnit(UNIT, cube);
    glBindSampler(UNIT, sampler);
  }
}

static void bindCube(EGLContext context) {
  if (is("direct") || is("multibind") || is("view")) {
    bindWithSampler();
    return;
  }
  if (is("thread")) {
    pthread_t loader;
    pthread_create(&loader, NULL, loadOnThread, context);
    pthread_join(loader, NULL);
  } else {
    makeMutableCube();
    glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
  }
  glActiveTexture(GL_TEXTURE0 + UNIT);
  glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
}

// The location of the one uniform, as a program finds it that never asks by name.
static GLint reflectedLocation(GLuint program) {
  char name[64];
  GLint answers[2];
  glGetProgramResourceiv(program, GL_UNIFORM, 0, 2, (GLenum[]){GL_TYPE, GL_LOCATION}, 2, NULL, answers);
  glGetProgramResourceName(program, GL_UNIFORM, 0, sizeof name, NULL, name);
  return answers[1];
}

static void useProgram(void) {
  const char *version = is("es") ? "#version 300 es\nprecision highp float;\n" : "#version 450\n";
  const char *layout = is("multibind") ? "layout(binding = 3) " : is("view") ? "layout(location = 7) " : "";
  const char *vertex[] = {version, is("es") ? "" : "out gl_PerVertex { vec4 gl_Position; };\n",
                          "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"};
  const char *fragment[] = {version, layout,
                            "uniform samplerCube radiance;\nout vec4 colour;\n"
                            "void main() { colour = textureLod(radiance, vec3(0, 0, 1), 2.0); }"};
  if (is("pipeline")) {
    GLuint pipeline, shading = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 3, fragment);
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, glCreateShaderProgramv(GL_VERTEX_SHADER, 3, vertex));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, shading);
    glProgramUniform1i(shading, glGetUniformLocation(shading, "radiance"), UNIT);
    glBindProgramPipeline(pipeline);
    return;
  }
  GLuint program = glCreateProgram();
  for (int stage = 0; stage < 2; stage++) {
    GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, 3, stage ? fragment : vertex, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  if (is("view"))
    glUniform1iv(7, 1, (GLint[]){UNIT});
  else if (is("direct"))
    glProgramUniform1i(program, reflectedLocation(program), UNIT);
  else if (!is("multibind"))
    glUniform1i(glGetUniformLocation(program, "radiance"), UNIT);
}

int main(int argc, char **argv) {
  need(argc >= 3, "reading the arguments");
  style = argv[1];
  maxLOD = atof(argv[2]);
  RENDERDOC_API_1_1_2 *renderdoc = NULL;
  pRENDERDOC_GetAPI getAPI = (pRENDERDOC_GetAPI)dlsym(RTLD_DEFAULT, "RENDERDOC_GetAPI");
  if (getAPI) getAPI(eRENDERDOC_API_Version_1_1_2, (void **)&renderdoc);

  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  need(eglInitialize(display, NULL, NULL), "eglInitialize");
  bindCube(enterContext(EGL_NO_CONTEXT));
  useProgram();
  GLuint vertices;
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  if (!is("es")) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);

  GLubyte pixel[4];
  if (renderdoc) renderdoc->StartFrameCapture(NULL, NULL);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  if (renderdoc) need(renderdoc->EndFrameCapture(NULL, NULL), "capturing");
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, argc > 3 ? (void *)8 : pixel);
  need(glGetError() == GL_NO_ERROR, "drawing");
  printf("level %d\n", pixel[0]);
}
