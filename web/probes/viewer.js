// @ts-check
// Draws an export beside the model that it was made from, as a viewer would that knows nothing of our module.

import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const SIDE = 200;
/** Two pixels differ if a channel does by more than this, out of 255. */
const TOLERANCE = 16;
const BACKGROUND = [96, 104, 116];
const EYES = [new THREE.Vector3(0.8, 0.5, 1.5), new THREE.Vector3(-0.9, 0.4, -1.5)];

/**
 * Centres a model, one unit across, in a scene with lights.
 * @param {THREE.Object3D} model @param {number} yaw In degrees.
 */
function staged(model, yaw) {
    const holder = new THREE.Group().add(model).rotateY(THREE.MathUtils.degToRad(yaw));
    holder.updateMatrixWorld(true);
    const box = new THREE.Box3().setFromObject(holder, true);
    const scale = 1 / box.getSize(new THREE.Vector3()).length();
    holder.scale.setScalar(scale);
    holder.position.copy(box.getCenter(new THREE.Vector3()).multiplyScalar(-scale));

    const scene = new THREE.Scene().add(holder, new THREE.HemisphereLight(0xffffff, 0x554433, 1.5));
    for (const eye of EYES) {
        const light = new THREE.DirectionalLight(0xffffff, 1.5);
        light.position.copy(eye).setY(1.2);
        scene.add(light);
    }
    scene.background = new THREE.Color(`rgb(${BACKGROUND})`);
    return scene;
}

/**
 * Counts the pixels that either picture covers, and those in which they differ.
 * @param {Uint8ClampedArray} first @param {Uint8ClampedArray} second
 */
function difference(first, second) {
    let covered = 0;
    let differing = 0;
    for (let at = 0; at < first.length; at += 4) {
        const isCovered = BACKGROUND.some((level, channel) => first[at + channel] !== level || second[at + channel] !== level);
        if (isCovered) covered++;
        if (BACKGROUND.some((_, channel) => Math.abs(first[at + channel] - second[at + channel]) > TOLERANCE)) differing++;
    }
    return { covered, differing };
}

/**
 * @param {string} id
 * @param {{ original: string, yaw?: number, scene?: number, withPicture?: boolean }} input `yaw` is what the monster turns its model by.
 */
export async function probe(id, { original, yaw = 0, scene = 0, withPicture = false }) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    // Only warnings about the export count.
    const { warn } = console;
    console.warn = () => {};
    const source = await loader.loadAsync(`/${original}`);
    console.warn = warn;
    const exported = await loader.loadAsync(`/${id}.glb`);
    source.scene.getObjectsByProperty("isLight", true).forEach((light) => light.removeFromParent());

    const renderer = new THREE.WebGLRenderer();
    renderer.setSize(SIDE, SIDE);
    const camera = new THREE.PerspectiveCamera(30, 1, 0.1, 10);
    const sheet = Object.assign(document.createElement("canvas"), { width: EYES.length * SIDE, height: 2 * SIDE });
    const context = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d", { willReadFrequently: true }));
    const rows = [staged(source.scene, yaw), staged(exported.scenes[scene], 0)].map((stage, row) => {
        EYES.forEach((eye, column) => {
            camera.position.copy(eye);
            camera.lookAt(0, 0, 0);
            renderer.render(stage, camera);
            context.drawImage(renderer.domElement, column * SIDE, row * SIDE);
        });
        return { triangles: renderer.info.render.triangles, pixels: context.getImageData(0, row * SIDE, sheet.width, SIDE).data };
    });

    // A track that finds no node is reported to the console.
    const mixer = new THREE.AnimationMixer(exported.scene);
    exported.animations.forEach((clip) => mixer.clipAction(clip).play());
    mixer.update(0.1);

    return {
        triangles: rows.map(({ triangles }) => triangles),
        ...difference(rows[0].pixels, rows[1].pixels),
        picture: withPicture ? sheet.toDataURL() : null,
    };
}
