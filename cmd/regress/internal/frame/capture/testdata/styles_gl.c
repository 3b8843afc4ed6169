// Draws once in each of OpenGL's ways to bind and edit, each time with a cube of its own that is named for the way.
// With the argument "bug", each cube's mips are out of reach. record.sh builds and records it.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <string.h>

static const char *vertex = "#version 450\nout gl_PerVertex { vec4 gl_Position; };\n"
	"void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 1); }";
static const char *bound = "#version 450\n#define UNIT (1 + 2)\n#define READ(t, l) textureLod(t, vec3(1), l)\n"
	"layout(binding = UNIT) uniform samplerCube sky; out vec4 colour;\n"
	"vec4 at(samplerCube t) { return READ(t, gl_FragCoord.x); }\nvoid main() { colour = at(sky); }";
static const char *members = "#version 450\nstruct Probe { float weight; samplerCube map; };\n"
	"uniform Probe probes[2]; uniform samplerCube more[2]; out vec4 colour;\n"
	"void main() { colour = textureLod(probes[1].map, vec3(1), gl_FragCoord.x) + texture(more[1], vec3(1)); }";

static GLuint cube(const char *name) {
	GLuint texture;
	glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &texture);
	glObjectLabel(GL_TEXTURE, texture, -1, name);
	glTextureStorage2D(texture, 4, GL_RGBA8, 8, 8);
	unsigned char texels[8 * 8 * 6 * 4];
	memset(texels, 99, sizeof texels);
	glTextureSubImage3D(texture, 0, 0, 0, 0, 8, 8, 6, GL_RGBA, GL_UNSIGNED_BYTE, texels);
	glGenerateTextureMipmap(texture);
	return texture;
}

static GLuint linked(const char *fragment) {
	GLuint program = glCreateProgram();
	for (int i = 0; i < 2; i++) {
		GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
		glShaderSource(shader, 1, i ? &fragment : &vertex, NULL);
		glCompileShader(shader);
		glAttachShader(program, shader);
		glDeleteShader(shader);
	}
	glLinkProgram(program);
	return program;
}

int main(int argc, char **argv) {
	const int bug = argc > 1 && !strcmp(argv[1], "bug");
	const float highest = bug ? 0 : 1000;
	EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
	eglInitialize(display, NULL, NULL);
	eglBindAPI(EGL_OPENGL_API);
	EGLConfig config;
	eglChooseConfig(display, (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE},
		&config, 1, &(EGLint){0});
	EGLSurface surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE});
	eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL,
		(EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE}));

	GLuint array, samplers[2], view, pipeline, target, framebuffer;
	glCreateVertexArrays(1, &array);
	glBindVertexArray(array);
	glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
	glCreateTextures(GL_TEXTURE_2D, 1, &target);
	glObjectLabel(GL_TEXTURE, target, -1, "target");
	glTextureStorage2D(target, 1, GL_RGBA16F, 8, 8);
	glCreateFramebuffers(1, &framebuffer);
	glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, target, 0);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	GLuint direct = cube("direct"), many = cube("multi-bind"), viewed = cube("view"), late = cube("late");
	GLuint separate = cube("pipeline"), member = cube("member"), element = cube("element");
	glTextureParameterf(direct, GL_TEXTURE_MAX_LOD, highest);
	glTextureParameteri(separate, GL_TEXTURE_MIN_FILTER, bug ? GL_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
	glTextureParameteriv(member, GL_TEXTURE_MAX_LEVEL, &(GLint){highest});
	glCreateSamplers(2, samplers);
	glSamplerParameterf(samplers[0], GL_TEXTURE_MAX_LOD, highest);
	for (int i = 0; i < 30; i++) // RenderDoc takes a snapshot of what changes often
		glSamplerParameterfv(samplers[1], GL_TEXTURE_MAX_LOD, &highest);
	glGenTextures(1, &view);
	glTextureView(view, GL_TEXTURE_CUBE_MAP, viewed, GL_RGBA8, 0, bug ? 1 : 4, 0, 6);
	GLuint first = linked(bound), second = linked(members);
	glCreateProgramPipelines(1, &pipeline);
	glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
	glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &bound));
	glProgramUniform1i(second, glGetUniformLocation(second, "probes[1].map"), 5);
	glUseProgram(first);
	glBindTextureUnit(3, direct);

	void **renderdoc = NULL;
	int (*getAPI)(int, void ***) = dlsym(dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD), "RENDERDOC_GetAPI");
	if (getAPI)
		getAPI(10102, &renderdoc);
	const int startFrameCapture = 19, endFrameCapture = 21;
	if (renderdoc)
		((void (*)(void *, void *))renderdoc[startFrameCapture])(NULL, NULL);

	glDrawArrays(GL_TRIANGLES, 0, 3);
	glBindTextures(2, 2, (GLuint[]){0, many});
	glBindSamplers(3, 1, samplers);
	glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
	glBindSamplers(3, 1, NULL);
	glBindTextureUnit(3, view);
	glDrawArrays(GL_TRIANGLES, 0, 3);
	glActiveTexture(GL_TEXTURE3);
	glBindTexture(GL_TEXTURE_CUBE_MAP, late);
	glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LOD, highest);
	glMultiDrawArrays(GL_TRIANGLES, &(GLint){0}, &(GLsizei){3}, 1);
	glUseProgram(0);
	glBindProgramPipeline(pipeline);
	glBindTextureUnit(3, separate);
	glDrawArrays(GL_TRIANGLES, 0, 3);
	glUseProgram(second);
	glUniform1iv(glGetUniformLocation(second, "more"), 2, (GLint[]){6, 7});
	glBindTextureUnit(5, member);
	glBindTextureUnit(7, element);
	glBindSampler(7, samplers[1]);
	glDrawArrays(GL_TRIANGLES, 0, 3);
	glFinish();

	if (renderdoc)
		((void (*)(void *, void *))renderdoc[endFrameCapture])(NULL, NULL);
	return glGetError();
}
