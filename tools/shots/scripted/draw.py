"""Draws labelled screenshots of the standard sweep with Godot 3, EEVEE or Galacean. See ../README.md."""
import argparse
import importlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

import panorama
from plan import decode, plan

HERE = Path(__file__).resolve().parent
READ_BACKS = {
    "": lambda picture: picture,
    "bottom_up": lambda picture: picture.transpose(Image.FLIP_TOP_BOTTOM),
    "bgra": lambda picture: Image.merge("RGB", picture.split()[::-1]),
}


def base_color(settings):
    color = [(0xE0, 0xB0, 0x80)[channel] / 255 for channel in settings.color_order]
    for _ in range(settings.decodes):
        color = [decode(c) for c in color]
    return color


def cells(settings):
    for row in range(3):
        for column in range(9):
            roughness, metallic = settings.material(column / 8, 1 - row / 2)
            yield {"x": column - 4, "y": 1 - row, "roughness": roughness, "metallic": metallic}


def job(engine, shot, sky, scratch):
    """Returns what the script inside the engine needs to draw a shot."""
    settings = shot.settings
    plain = "segments", "antialias", "dither", "f0", "turn", "gain", "encodes", "tone", "box_mips", "unpacked"
    return {name: getattr(settings, name) for name in plain} | {
        "file": str(scratch / f"{shot.name}.png"),
        "panorama": str(panorama.prepare(sky, settings, scratch)),
        "color": base_color(settings),
        "cells": list(cells(settings)),
        "edits": "".join(f"{find}\t{replacement}\n" for find, replacement in engine.edits(settings)),
    }


def run_native(command, jobs, scratch):
    """Runs a program on a virtual display, with its shaders edited as the jobs ask."""
    library, edits, used = scratch / "edit_shaders.so", scratch / "edits", scratch / "used"
    subprocess.run(["cc", "-shared", "-fPIC", HERE / "edit_shaders.c", "-o", library], check=True)
    edits.write_text(jobs[0]["edits"])
    used.write_text("")
    variables = [f"LD_PRELOAD={library}", f"SHADER_EDITS={edits}", f"SHADER_EDITS_USED={used}"]
    subprocess.run(["xvfb-run", "--auto-servernum", "env", *variables, *command], check=True)
    wanted = {line.split("\t")[0] for each in jobs for line in each["edits"].splitlines()}
    unused = wanted - set(used.read_text().splitlines())
    if unused:
        sys.exit(f"no shader has {unused}")


def run(engine, jobs, scratch):
    """Draws the jobs in one process."""
    (scratch / "jobs.json").write_text(json.dumps(jobs))
    command = ["env", f"SHOTS={scratch}/jobs.json", *engine.COMMAND]
    if engine.NATIVE:
        run_native(command, jobs, scratch)
    else:
        subprocess.run(command, check=True)


def save(out, shot, drawn, label):
    target = out / label["file"]
    target.parent.mkdir(parents=True, exist_ok=True)
    picture = READ_BACKS[shot.settings.read_back](Image.open(drawn).convert("RGB"))
    healthy = target.with_name("healthy.png")
    if target != healthy and healthy.exists() and picture.tobytes() == Image.open(healthy).tobytes():
        sys.exit(f"{target} is the same as healthy.png")
    picture.save(target)
    index = out / "labels.json"
    labels = json.loads(index.read_text()) if index.exists() else []
    labels = [other for other in labels if other["file"] != label["file"]]
    index.write_text(json.dumps([*labels, label], indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("engine", choices=["godot", "eevee", "galacean"])
    parser.add_argument("panorama", type=Path)
    parser.add_argument("--set", type=int, default=0, help="chooses the faults' forms and the pairs")
    parser.add_argument("--only", default="", help="draws only the shots with a name that matches")
    args = parser.parse_args()
    sys.path.append(str(HERE.parent))
    engine = importlib.import_module(f"{args.engine}.engine")
    sky = args.panorama.resolve()
    (args.out / "env").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(sky, args.out / "env" / sky.name)

    shots = [shot for shot in plan(engine, args.set) if re.search(args.only, shot.name)]
    # An engine compiles its baker once, so a shot that edits the baker needs a process to itself.
    batches = [[shot for shot in shots if shot.settings.box_mips == alone] for alone in (False, True)]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for batch in filter(None, batches):
            jobs = [job(engine, shot, sky, scratch) for shot in batch]
            run(engine, jobs, scratch)
            for shot, done in zip(batch, jobs):
                save(args.out, shot, done["file"], {
                    "file": f"{args.engine}/{sky.stem}/{shot.name}.png", "engine": args.engine,
                    "version": engine.version(), "env": sky.stem, "faults": shot.faults, "detail": shot.detail,
                })


main()
