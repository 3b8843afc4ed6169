"""Runs inside Blender, and draws each job in the file that SHOTS names. glTF's (x, y, z) is Blender's (x, -z, y)."""
import json
import math
import os
from pathlib import Path

import bmesh
import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
materials = {}


def add(data, location):
    thing = bpy.data.objects.new("thing", data)
    thing.location = location
    scene.collection.objects.link(thing)
    return thing


def material_for(edits):
    """Returns a material whose shader was, or will be, compiled with these edits."""
    if edits in materials:
        return materials[edits]
    material = bpy.data.materials.new("cell")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    bsdf = nodes["Principled BSDF"]
    bsdf.distribution = "GGX"
    # One shader draws all cells, whose object colours hold their roughness and metallic.
    channels = nodes.new("ShaderNodeSeparateXYZ")
    links.new(nodes.new("ShaderNodeObjectInfo").outputs["Color"], channels.inputs[0])
    links.new(channels.outputs["Y"], bsdf.inputs["Metallic"])
    roughness = channels.outputs["X"]
    # Blender keeps one shader for each shape of graph, so each material gets one more node that does nothing.
    for _ in materials:
        absolute = nodes.new("ShaderNodeMath")
        absolute.operation = "ABSOLUTE"
        links.new(roughness, absolute.inputs[0])
        roughness = absolute.outputs[0]
    links.new(roughness, bsdf.inputs["Roughness"])
    materials[edits] = material
    return material


def sphere(segments):
    mesh = bpy.data.meshes.new("sphere")
    builder = bmesh.new()
    bmesh.ops.create_uvsphere(builder, u_segments=segments, v_segments=segments // 2, radius=0.45)
    for face in builder.faces:
        face.smooth = True
    builder.to_mesh(mesh)
    return mesh


def add_spheres(job):
    material = material_for(job["edits"])
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = [*job["color"], 1]
    inputs["Specular"].default_value = job["f0"] / 0.08
    mesh = sphere(job["segments"])
    mesh.materials.append(material)
    for cell in job["cells"]:
        add(mesh, (cell["x"], 0, cell["y"])).color = (cell["roughness"], cell["metallic"], 0, 1)


def add_camera():
    scene.camera = add(bpy.data.cameras.new("camera"), (0, -10, 0))
    scene.camera.rotation_euler = (math.pi / 2, 0, 0)
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = 9


def world(job):
    """Returns a world that lights the spheres, and is black to the camera."""
    result = bpy.data.worlds.new("world")
    result.use_nodes = True
    nodes, links = result.node_tree.nodes, result.node_tree.links
    mapping = nodes.new("ShaderNodeMapping")
    mapping.inputs["Rotation"].default_value = (0, 0, -math.radians(job["turn"]))
    links.new(nodes.new("ShaderNodeTexCoord").outputs["Generated"], mapping.inputs["Vector"])
    image = nodes.new("ShaderNodeTexEnvironment")
    image.image = bpy.data.images.load(job["panorama"], check_existing=True)
    links.new(mapping.outputs[0], image.inputs["Vector"])
    links.new(image.outputs["Color"], nodes["Background"].inputs["Color"])
    strength = nodes.new("ShaderNodeMapRange")
    strength.inputs["To Min"].default_value = job["gain"]
    strength.inputs["To Max"].default_value = 0
    links.new(nodes.new("ShaderNodeLightPath").outputs["Is Camera Ray"], strength.inputs["Value"])
    links.new(strength.outputs[0], nodes["Background"].inputs["Strength"])
    return result


def set_output(job):
    scene.render.engine = "BLENDER_EEVEE"
    scene.render.resolution_x, scene.render.resolution_y = 864, 288
    scene.render.dither_intensity = float(job["dither"])
    scene.render.filter_size = 1
    scene.eevee.taa_render_samples = 8 if job["antialias"] else 1
    scene.view_settings.view_transform = "Raw" if job["encodes"] == 0 else job["tone"].title() or "Standard"
    scene.view_settings.gamma = 2.2 if job["encodes"] == 2 else 1
    scene.render.image_settings.color_mode = "RGB"
    scene.render.filepath = job["file"]


for job in json.loads(Path(os.environ["SHOTS"]).read_text()):
    Path(os.environ["SHADER_EDITS"]).write_text(job["edits"])
    bpy.data.batch_remove(list(bpy.data.objects))
    add_camera()
    add_spheres(job)
    scene.world = world(job)
    set_output(job)
    bpy.ops.render.render(write_still=True)
