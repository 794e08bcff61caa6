"""Loads models as the game does, plays each clip to its last frame, and prints what raylib made of them.

It judges nothing: the Rust tests do. PYTHONPATH chooses the build of raylib.
Usage: play.py [--pictures FOLDER] [--load-only] MODEL...
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any, Iterator

import raylib as rl
from raylib import ffi

# One of raylib's structs, whose fields differ between its versions.
Struct = Any
Point = list[float]

IS_VERSION_5 = not hasattr(rl, "UpdateModelAnimationEx")
SECS_A_FRAME = 0.017 if IS_VERSION_5 else 1 / 60
FOLLOWED_VERTICES = 150
PICTURE_SIDE = 200
PICTURES_A_CLIP = 4

VERTEX_SHADER = b"""#version 330
in vec3 vertexPosition;
in vec2 vertexTexCoord;
uniform mat4 mvp;
out vec2 uv;
out vec3 place;
void main() {
    uv = vertexTexCoord;
    place = vertexPosition;
    gl_Position = mvp * vec4(vertexPosition, 1.0);
}"""
# As in the game, only the texel and the material's colour count. The light comes along Z.
FRAGMENT_SHADER = b"""#version 330
in vec2 uv;
in vec3 place;
uniform sampler2D texture0;
uniform vec4 colDiffuse;
out vec4 color;
void main() {
    vec4 texel = texture(texture0, uv);
    float light = 0.3 + 0.7 * abs(normalize(cross(dFdx(place), dFdy(place))).z);
    color = vec4(pow(texel.rgb * colDiffuse.rgb * light, vec3(1.0 / 2.2)), texel.a);
}"""


def meshes(model: Struct) -> Iterator[Struct]:
    return (model.meshes[index] for index in range(model.meshCount))


def point(numbers: Struct, vertex: int) -> Point:
    return ffi.unpack(numbers + 3 * vertex, 3)


def area(mesh: Struct) -> float:
    """Of the triangles at rest. It is far too large when indices have wrapped round."""
    count = 3 * mesh.triangleCount
    corners = ffi.unpack(mesh.indices, count) if mesh.indices else list(range(count))
    points = [point(mesh.vertices, vertex) for vertex in corners]
    total = 0.0
    for a, b, c in zip(points[0::3], points[1::3], points[2::3]):
        ab, bc, ca = math.dist(a, b), math.dist(b, c), math.dist(c, a)
        half = (ab + bc + ca) / 2
        total += math.sqrt(max(half * (half - ab) * (half - bc) * (half - ca), 0.0))
    return total


def take_picture(model: Struct, direction: Point, path: Path) -> None:
    box = rl.GetModelBoundingBox(model)
    low, high = ([end.x, end.y, end.z] for end in (box.min, box.max))
    centre = [(a + b) / 2 for a, b in zip(low, high)]
    size = math.dist(low, high)
    eye = [at + 3 * size * along for at, along in zip(centre, direction)]

    rl.BeginDrawing()
    rl.ClearBackground((60, 60, 60, 255))
    rl.BeginMode3D((eye, centre, (0, 1, 0), 1.2 * size, rl.CAMERA_ORTHOGRAPHIC))
    rl.DrawGrid(8, size / 8)
    rl.DrawModel(model, (0, 0, 0), 1, (255, 255, 255, 255))
    rl.EndMode3D()
    picture = rl.LoadImageFromScreen()
    rl.EndDrawing()
    rl.ExportImage(picture, bytes(path))
    rl.UnloadImage(picture)


def play(model: Struct, clip: Struct, followed: list[tuple[Struct, int]], stem: Path | None) -> dict[str, Any]:
    name = ffi.string(clip.name).decode()
    count = clip.frameCount if IS_VERSION_5 else clip.keyframeCount
    pictured = [(count - 1) * step // (PICTURES_A_CLIP - 1) for step in range(PICTURES_A_CLIP)]
    frames = []
    for frame in range(count):
        rl.UpdateModelAnimation(model, clip, frame)
        frames.append([point(mesh.animVertices, vertex) for mesh, vertex in followed])
        if stem and frame in pictured:
            take_picture(model, [0.7, 0.25, 0.7], Path(f"{stem}-{name}-{pictured.index(frame)}.png"))
    return {"name": name, "frames": frames}


def observe(path: Path, shader: Struct, pictures: Path | None, plays: bool) -> dict[str, Any]:
    model = rl.LoadModel(bytes(path))
    for index in range(model.materialCount):
        model.materials[index].shader = shader
    vertices = [(mesh, vertex) for mesh in meshes(model) for vertex in range(mesh.vertexCount)]
    followed = vertices[:: len(vertices) // FOLLOWED_VERTICES + 1]

    stem = pictures / path.stem if pictures else None
    if stem:
        take_picture(model, [0, 0, 1], Path(f"{stem}-front.png"))
        take_picture(model, [0, 0, -1], Path(f"{stem}-back.png"))

    count = ffi.new("int *")
    clips = rl.LoadModelAnimations(bytes(path), count) if plays else []
    return {
        "secsAFrame": SECS_A_FRAME,
        "area": sum(area(mesh) for mesh in meshes(model)),
        "rest": [point(mesh.vertices, vertex) for mesh, vertex in followed],
        "clips": [play(model, clips[index], followed, stem) for index in range(count[0])],
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--pictures", type=Path)
    parser.add_argument("--load-only", action="store_true")
    parser.add_argument("models", type=Path, nargs="+")
    arguments = parser.parse_args()

    # raylib prints its warnings as lines among ours.
    rl.SetTraceLogLevel(rl.LOG_ERROR)
    rl.InitWindow(PICTURE_SIDE, PICTURE_SIDE, b"raylib")
    rl.SetTraceLogLevel(rl.LOG_WARNING)
    shader = rl.LoadShaderFromMemory(VERTEX_SHADER, FRAGMENT_SHADER)
    for path in arguments.models:
        print(json.dumps(observe(path, shader, arguments.pictures, not arguments.load_only)), flush=True)


if __name__ == "__main__":
    main()
