"""Bakes and draws the standard sweep with ue4.glsl on Mesa's llvmpipe.

    python3 ue4.py PANORAMA.hdr OUT.png
"""
import os
import pathlib
import sys

os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1")

import numpy as np
import OpenImageIO as oiio
from OpenGL import EGL
from OpenGL import GL as gl
from OpenGL.GL import shaders
from PIL import Image

COLUMNS, ROWS, CELL = 9, 3, 96
CUBE_SIZE, LEVELS, TABLE_SIZE = 128, 6, 128
# Karis takes 1024 samples, which leaves speckles under small bright lights.
SAMPLES = [1024, 4096, 16384, 32768, 32768, 32768]
BASE_COLOUR = np.array([0xE0, 0xB0, 0x80]) / 255
SOURCE = pathlib.Path(__file__).with_suffix(".glsl").read_text()
CUBE, FLAT = gl.GL_TEXTURE_CUBE_MAP, gl.GL_TEXTURE_2D


def open_context():
    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    version = (EGL.EGLint * 5)(EGL.EGL_CONTEXT_MAJOR_VERSION, 4, EGL.EGL_CONTEXT_MINOR_VERSION, 5, EGL.EGL_NONE)
    context = EGL.eglCreateContext(display, EGL.EGLConfig(), EGL.EGL_NO_CONTEXT, version)
    EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
    print(gl.glGetString(gl.GL_RENDERER).decode(), gl.glGetString(gl.GL_VERSION).decode())
    gl.glBindVertexArray(gl.glGenVertexArrays(1))
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, gl.glGenFramebuffers(1))
    gl.glEnable(gl.GL_TEXTURE_CUBE_MAP_SEAMLESS)


def use(fragment, vertex="FULL_SCREEN"):
    """Makes a program current, and returns a function that finds its uniforms."""
    stages = ((vertex, gl.GL_VERTEX_SHADER), (fragment, gl.GL_FRAGMENT_SHADER))
    compiled = [shaders.compileShader(f"#version 450 core\n#define {name}\n{SOURCE}", kind) for name, kind in stages]
    program = shaders.compileProgram(*compiled, validate=False)
    gl.glUseProgram(program)
    gl.glUniform1i(gl.glGetUniformLocation(program, "cubeMap"), 1)
    return lambda name: gl.glGetUniformLocation(program, name)


def bind(target, texture):
    gl.glActiveTexture(gl.GL_TEXTURE1 if target == CUBE else gl.GL_TEXTURE0)
    gl.glBindTexture(target, texture)


def new_texture(target, width, height, levels=1, wrap=gl.GL_CLAMP_TO_EDGE):
    texture = gl.glGenTextures(1)
    bind(target, texture)
    gl.glTexStorage2D(target, levels, gl.GL_RGBA32F, width, height)
    gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR)
    gl.glTexParameteri(target, gl.GL_TEXTURE_WRAP_S, wrap)
    gl.glTexParameteri(target, gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE)
    return texture


def fill(uniform, target, texture, level, size):
    """Runs the current program over every face of a level."""
    gl.glViewport(0, 0, size, size)
    gl.glUniform1f(uniform("size"), size)
    faces = [gl.GL_TEXTURE_CUBE_MAP_POSITIVE_X + i for i in range(6)] if target == CUBE else [FLAT]
    for index, face in enumerate(faces):
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, face, texture, level)
        gl.glUniform1i(uniform("face"), index)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)


def bake(panorama):
    """Leaves the prefiltered cube and the table bound."""
    height, width, _ = panorama.shape
    new_texture(FLAT, width, height, wrap=gl.GL_REPEAT)
    gl.glTexSubImage2D(FLAT, 0, 0, 0, width, height, gl.GL_RGB, gl.GL_FLOAT, panorama)
    filtered = new_texture(CUBE, CUBE_SIZE, CUBE_SIZE, LEVELS)
    fill(use("CAPTURE"), CUBE, new_texture(CUBE, CUBE_SIZE, CUBE_SIZE), 0, CUBE_SIZE)
    uniform = use("PREFILTER")
    for level, count in enumerate(SAMPLES):
        gl.glUniform1f(uniform("roughness"), 2 ** ((level - np.log2(CUBE_SIZE) + 2) / 1.2))
        gl.glUniform1i(uniform("count"), count)
        fill(uniform, CUBE, filtered, level, CUBE_SIZE >> level)
    uniform = use("TABLE")
    gl.glUniform1i(uniform("count"), 4096)
    fill(uniform, FLAT, new_texture(FLAT, TABLE_SIZE, TABLE_SIZE), 0, TABLE_SIZE)
    bind(CUBE, filtered)


def harmonics(panorama):
    """Irradiance / pi in the shader's nine basis functions (Ramamoorthi and Hanrahan 2001)."""
    height, width, _ = panorama.shape
    phi, theta = np.meshgrid(
        ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi, (np.arange(height) + 0.5) / height * np.pi
    )
    x, y, z = np.sin(theta) * np.cos(phi), np.cos(theta), np.sin(theta) * np.sin(phi)
    basis = np.stack([np.ones_like(x), y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y])
    weighted = basis * np.sin(theta)
    projection = np.einsum("kij,ijc->kc", weighted, panorama) / (weighted * basis).sum((1, 2))[:, None]
    return (projection * np.array([1] + [2 / 3] * 3 + [1 / 4] * 5)[:, None]).astype("f4")


def sphere(slices=64, stacks=32):
    def vertex(i, j):
        theta, phi = np.pi * j / stacks, 2 * np.pi * (i % slices) / slices
        return np.sin(theta) * np.sin(phi), np.cos(theta), np.sin(theta) * np.cos(phi)

    corners = ((0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1))
    return np.array([vertex(i + a, j + b) for j in range(stacks) for i in range(slices) for a, b in corners], "f4")


def attach(point, storage, samples):
    buffer = gl.glGenRenderbuffers(1)
    gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
    gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, storage, COLUMNS * CELL, ROWS * CELL)
    gl.glFramebufferRenderbuffer(gl.GL_DRAW_FRAMEBUFFER, point, gl.GL_RENDERBUFFER, buffer)


def draw(panorama):
    """Returns the sweep in linear light, resolved from 4x MSAA."""
    area = 0, 0, COLUMNS * CELL, ROWS * CELL
    attach(gl.GL_COLOR_ATTACHMENT0, gl.GL_RGBA32F, 4)
    attach(gl.GL_DEPTH_ATTACHMENT, gl.GL_DEPTH_COMPONENT32F, 4)
    gl.glViewport(*area)
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    vertices = sphere()
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
    gl.glBufferData(gl.GL_ARRAY_BUFFER, vertices, gl.GL_STATIC_DRAW)
    gl.glVertexAttribPointer(0, 3, gl.GL_FLOAT, False, 0, None)
    gl.glEnableVertexAttribArray(0)
    uniform = use("SHADE", "SPHERE")
    gl.glUniform1f(uniform("size"), CUBE_SIZE)
    gl.glUniform2f(uniform("halfGrid"), COLUMNS / 2, ROWS / 2)
    gl.glUniform3f(uniform("base"), *((BASE_COLOUR + 0.055) / 1.055) ** 2.4)
    gl.glUniform3fv(uniform("harmonics"), 9, harmonics(panorama))
    for row in range(ROWS):
        for column in range(COLUMNS):
            gl.glUniform2f(uniform("centre"), column - (COLUMNS - 1) / 2, (ROWS - 1) / 2 - row)
            gl.glUniform1f(uniform("roughness"), column / (COLUMNS - 1))
            gl.glUniform1f(uniform("metallic"), 1 - row / (ROWS - 1))
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, len(vertices))
    resolved = gl.glGenFramebuffers(1)
    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, resolved)
    attach(gl.GL_COLOR_ATTACHMENT0, gl.GL_RGBA32F, 0)
    gl.glBlitFramebuffer(*area, *area, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, resolved)
    return np.frombuffer(gl.glReadPixels(*area, gl.GL_RGB, gl.GL_FLOAT), "f4").reshape(ROWS * CELL, COLUMNS * CELL, 3)


def main(source, out):
    panorama = np.ascontiguousarray(oiio.ImageBuf(source).get_pixels(oiio.FLOAT)[..., :3])
    open_context()
    bake(panorama)
    light = draw(panorama).clip(0, 1)
    encoded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    Image.fromarray(np.rint(255 * encoded).astype("u1")).save(out, optimize=True)


main(*sys.argv[1:])
