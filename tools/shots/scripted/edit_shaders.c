// Preloaded into an OpenGL program, this replaces text in each shader on its way to the driver.
//
// SHADER_EDITS names a file that is read anew for each shader. Each line is a text to find, a tab and its replacement.
// The texts that were found are added to the file that SHADER_EDITS_USED names.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void ShaderSource(unsigned shader, int count, const char *const *parts, const int *lengths);
typedef void *GetProcAddress(const char *name);
typedef void *Dlsym(void *library, const char *name);

static ShaderSource *driver_shader_source;
static GetProcAddress *driver_get_proc_address;

// replace frees text, and returns it with every find replaced.
static char *replace(char *text, const char *find, const char *replacement) {
  char *edited;
  size_t size;
  FILE *out = open_memstream(&edited, &size);
  const char *rest = text;
  for (const char *at; (at = strstr(rest, find)); rest = at + strlen(find)) {
    fwrite(rest, 1, at - rest, out);
    fputs(replacement, out);
  }
  fputs(rest, out);
  fclose(out);
  free(text);
  return edited;
}

static char *edit(char *text) {
  FILE *edits = fopen(getenv("SHADER_EDITS"), "r");
  FILE *used = fopen(getenv("SHADER_EDITS_USED"), "a");
  char line[4096];
  while (fgets(line, sizeof line, edits)) {
    char *rest = line;
    const char *find = strsep(&rest, "\t");
    const char *replacement = strsep(&rest, "\n");
    if (strstr(text, find)) {
      text = replace(text, find, replacement);
      fprintf(used, "%s\n", find);
    }
  }
  fclose(used);
  fclose(edits);
  return text;
}

static void shader_source(unsigned shader, int count, const char *const *parts, const int *lengths) {
  char *text;
  size_t size;
  FILE *joined = open_memstream(&text, &size);
  for (int i = 0; i < count; i++) {
    fwrite(parts[i], 1, lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(parts[i]), joined);
  }
  fclose(joined);
  text = edit(text);
  driver_shader_source(shader, 1, (const char *const *)&text, NULL);
  free(text);
}

static void *get_proc_address(const char *name) {
  if (strstr(name, "glXGetProcAddress")) return get_proc_address; // libepoxy asks one spelling for the other
  if (strcmp(name, "glShaderSource") != 0) return driver_get_proc_address(name);
  driver_shader_source = driver_get_proc_address(name);
  return shader_source;
}

// Engines load OpenGL's functions through dlsym, so defining glShaderSource here would catch nothing.
void *dlsym(void *library, const char *name) {
  Dlsym *system_dlsym = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
  void *symbol = system_dlsym(library, name);
  if (!symbol || !strstr(name, "glXGetProcAddress")) return symbol;
  driver_get_proc_address = symbol;
  return get_proc_address;
}
