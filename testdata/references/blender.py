"""Path-traces the standard sweep with Cycles.

    blender -b -P blender.py -- PANORAMA.hdr OUT.png [SAMPLES]
"""
import math
import os
import sys

import bpy

COLUMNS, ROWS, CELL = 9, 3, 96
BASE_COLOUR = (0xE0, 0xB0, 0x80)


def linear(code):
    c = code / 255
    return c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4


def add_sphere(column, row):
    # glTF's (x, y, z) is Blender's (x, -z, y).
    bpy.ops.mesh.primitive_uv_sphere_add(
        segments=192, ring_count=96, radius=0.45, location=(column - (COLUMNS - 1) / 2, 0, (ROWS - 1) / 2 - row)
    )
    bpy.ops.object.shade_smooth()
    sphere = bpy.context.object
    # The spheres neither see nor shadow each other.
    sphere.visible_diffuse = sphere.visible_glossy = False
    sphere.visible_shadow = sphere.visible_transmission = False
    material = bpy.data.materials.new("cell")
    material.use_nodes = True
    bsdf = material.node_tree.nodes["Principled BSDF"]
    bsdf.distribution = "GGX"  # single scattering
    bsdf.inputs["Base Color"].default_value = [linear(c) for c in BASE_COLOUR] + [1]
    bsdf.inputs["Roughness"].default_value = column / (COLUMNS - 1)
    bsdf.inputs["Metallic"].default_value = 1 - row / (ROWS - 1)
    bsdf.inputs["Specular"].default_value = 0.5  # F0 = 0.04
    sphere.data.materials.append(material)


def add_camera(scene):
    bpy.ops.object.camera_add(location=(0, -10, 0), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = COLUMNS


def add_world(scene, panorama):
    scene.world = bpy.data.worlds.new("environment")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    image = tree.nodes.new("ShaderNodeTexEnvironment")
    image.image = bpy.data.images.load(panorama)
    tree.links.new(image.outputs["Color"], tree.nodes["Background"].inputs["Color"])
    scene.world.cycles_visibility.camera = False


def render(scene, out, samples):
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.samples = samples
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.pixel_filter_type = "BOX"
    scene.render.resolution_x, scene.render.resolution_y = COLUMNS * CELL, ROWS * CELL
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    settings = scene.render.image_settings
    settings.file_format, settings.color_mode, settings.color_depth = "PNG", "RGB", "8"
    settings.compression = 100
    for stamp in dir(scene.render):  # keep dates, times and paths out of the file
        if stamp.startswith("use_stamp"):
            setattr(scene.render, stamp, False)
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(out)


def main(panorama, out, samples=4096):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    for row in range(ROWS):
        for column in range(COLUMNS):
            add_sphere(column, row)
    add_camera(scene)
    add_world(scene, os.path.abspath(panorama))
    render(scene, os.path.abspath(out), int(samples))


main(*sys.argv[sys.argv.index("--") + 1 :])
