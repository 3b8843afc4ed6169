// Draws one of the engines' programs on llvmpipe, from the GLSL and the scene that bench/shader -prepare wrote.
// It prints the best CPU time of a frame, and writes the picture.
//
// usage: llvmpipe_shader DIR FRAMES [OUT.ppm]

#include "llvmpipe.h"

enum { SIDE = 1024, TEXTURE_SIDE = 256, MAX_BLOCKS = 16, MAX_VALUES = 64 };

static char *read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) die("cannot open an input");
  fseek(file, 0, SEEK_END);
  size_t size = ftell(file);
  rewind(file);
  char *bytes = calloc(size + 1, 1);
  if (fread(bytes, 1, size, file) != size) die("cannot read an input");
  fclose(file);
  return bytes;
}

static GLuint blocks[MAX_BLOCKS];

static void make_blocks(GLuint program) {
  GLint count, size;
  glGetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
  if (count > MAX_BLOCKS) die("too many uniform blocks");
  glGenBuffers(count, blocks);
  for (int i = 0; i < count; i++) {
    glGetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_DATA_SIZE, &size);
    glUniformBlockBinding(program, i, i);
    glBindBufferBase(GL_UNIFORM_BUFFER, i, blocks[i]);
    glBufferData(GL_UNIFORM_BUFFER, size, calloc(size, 1), GL_STATIC_DRAW);
  }
}

static void set_uniform(GLuint program, const char *name, int count, const float *values) {
  GLuint index;
  glGetUniformIndices(program, 1, &name, &index);
  if (index == GL_INVALID_INDEX) return;  // the compiler found it unused
  GLint block, offset, type, at = glGetUniformLocation(program, name);
  glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_BLOCK_INDEX, &block);
  glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &offset);
  glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_TYPE, &type);
  if (block >= 0) {  // these blocks hold only float vectors and mat4s, which have no padding within
    glBindBuffer(GL_UNIFORM_BUFFER, blocks[block]);
    glBufferSubData(GL_UNIFORM_BUFFER, offset, count * sizeof(float), values);
    return;
  }
  switch (type) {
    case GL_BOOL:
    case GL_FLOAT: glUniform1fv(at, 1, values); break;
    case GL_FLOAT_VEC2: glUniform2fv(at, 1, values); break;
    case GL_FLOAT_VEC3: glUniform3fv(at, 1, values); break;
    case GL_FLOAT_VEC4: glUniform4fv(at, 1, values); break;
    case GL_FLOAT_MAT3: glUniformMatrix3fv(at, 1, GL_FALSE, values); break;
    case GL_FLOAT_MAT4: glUniformMatrix4fv(at, 1, GL_FALSE, values); break;
    default: die("a uniform has an unexpected type");
  }
}

static void set_attribute(GLuint program, const char *name, int count, const float *values) {
  GLint at = glGetAttribLocation(program, name);
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, count * sizeof(float), values, GL_STATIC_DRAW);
  glVertexAttribPointer(at, count / 3, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(at);
}

// The file that has the texture's name holds its levels one after another, at four bytes a texel.
static void set_texture(GLuint program, const char *name, const char *kind) {
  static int unit;
  const char *texels = read_file(name);
  glUniform1i(glGetUniformLocation(program, name), unit);
  if (!strcmp(kind, "cube")) {
    bind_new_texture(unit++, GL_TEXTURE_CUBE_MAP, GL_LINEAR_MIPMAP_LINEAR);
    for (int level = 0, side = TEXTURE_SIDE; side > 0; level++, side /= 2)
      for (int face = 0; face < 6; face++, texels += 4 * side * side)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA8, side, side, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, texels);
    return;
  }
  bind_new_texture(unit++, GL_TEXTURE_2D, GL_LINEAR);
  if (!strcmp(kind, "shadow")) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, texels);
  } else {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  }
}

// Each line of scene.txt is a kind, a name, a count, and that many numbers.
static void read_scene(GLuint program) {
  FILE *scene = fopen("scene.txt", "r");
  if (!scene) die("cannot open scene.txt");
  char kind[16], name[128];
  float values[MAX_VALUES];
  for (int count; fscanf(scene, "%15s %127s %d", kind, name, &count) == 3;) {
    for (int i = 0; i < count; i++)
      if (i == MAX_VALUES || fscanf(scene, "%f", &values[i]) != 1) die("a bad line in scene.txt");
    if (!strcmp(kind, "uniform")) set_uniform(program, name, count, values);
    else if (!strcmp(kind, "attribute")) set_attribute(program, name, count, values);
    else set_texture(program, name, kind);
  }
  fclose(scene);
}

int main(int argc, char **argv) {
  if (argc < 3 || chdir(argv[1])) die("usage: llvmpipe_shader DIR FRAMES [OUT.ppm]");
  open_context();
  GLuint framebuffer, vertices;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, SIDE, SIDE);
  glViewport(0, 0, SIDE, SIDE);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  GLuint program = use_program(read_file("shader.vert"), read_file("shader.frag"));
  make_blocks(program);
  read_scene(program);

  double best = INFINITY;
  for (int frame = 0; frame < atoi(argv[2]); frame++) {
    double start = now_ms(CLOCK_PROCESS_CPUTIME_ID);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFinish();
    best = fmin(best, now_ms(CLOCK_PROCESS_CPUTIME_ID) - start);
  }
  if (glGetError()) die("OpenGL reported an error");
  printf("cpu_ms %.2f\n", best);
  if (argc > 3) {
    unsigned char *rgba = malloc(4 * SIDE * SIDE);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    write_ppm(argv[3], rgba, SIDE, SIDE);
  }
}
