"""Mistakes in loading an environment. Each warp takes a direction to the one whose light appears there."""
import subprocess

import numpy as np


def flipped_y(d):
    return d * (1, -1, 1)


def mirrored_x(d):
    return d * (-1, 1, 1)


def mirrored_z(d):
    return d * (1, 1, -1)


def on_faces(d, faces, scale):
    """Scales the directions that fall on these faces of a cube, given as a string such as "+x-x"."""
    axis = np.abs(d).argmax(axis=-1)
    positive = np.take_along_axis(d, axis[..., None], -1)[..., 0] > 0
    names = np.char.add(np.where(positive, "+", "-"), np.array(list("xyz"))[axis])
    return np.where(np.char.find(faces, names)[..., None] >= 0, d * scale, d)


def faces_x_swapped(d):
    return on_faces(d, "+x-x", (-1, 1, -1))


def faces_y_swapped(d):
    return on_faces(d, "+y-y", (1, -1, -1))


def faces_z_swapped(d):
    return on_faces(d, "+z-z", (-1, 1, -1))


def face_pz_upside_down(d):
    return on_faces(d, "+z", (1, -1, 1))


def faces_upside_down(d):
    return on_faces(on_faces(d, "+x-x+z-z", (1, -1, 1)), "+y-y", (1, 1, -1))


def face_py_turned(d):
    return on_faces(d, "+y", (-1, 1, -1))


def oiiotool(*args):
    return subprocess.run(["oiiotool", *map(str, args)], check=True, capture_output=True, text=True).stdout


def write_warped(source, warp, target):
    width, height = map(int, oiiotool(source, "--echo", "{TOP.width} {TOP.height}").split())
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    azimuth, polar = (u - 0.5) * 2 * np.pi, v * np.pi
    d = np.stack([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)], -1)
    x, y, z = np.moveaxis(globals()[warp](d), -1, 0)
    st = np.stack([np.arctan2(z, x) / (2 * np.pi) + 0.5, np.arccos(y) / np.pi, np.zeros_like(x)], -1)
    lookup = target.with_suffix(".pfm")
    lookup.write_bytes(f"PF\n{width} {height}\n-1\n".encode() + st[::-1].astype("<f4").tobytes())
    oiiotool(source, lookup, "--st_warp:filter=triangle", "-o", target)


def prepare(source, settings, folder):
    """Returns the file that an engine loads for these settings."""
    if not settings.warp and not settings.clamp:
        return source
    target = folder / f"{settings.warp or 'clamped'}.hdr"
    if settings.warp:
        write_warped(source, settings.warp, target)
    else:
        oiiotool(source, f"--clamp:max={settings.clamp}", "-o", target)
    return target
