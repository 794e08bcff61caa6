// @ts-check
// Uses a rig as a game does: states with no context, restarts, tiers, rays and clones.

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { MonsterRig, loadMonster } from "../ozforge-monster.js";

/** @typedef {import("../ozforge-monster.js").Tier} Tier */

/** @type {Tier[]} */
const TIERS = ["near", "mid", "far"];

/** @param {MonsterRig} rig */
const liveVolumes = (rig) => [...rig.attackVolumes.values()].filter(({ enabled }) => enabled).map(({ id }) => id);

/** @param {MonsterRig} rig */
const shownTiers = (rig) => TIERS.filter((tier) => rig.lods.get(tier)?.visible);

/** The corners of the box around a tier, as it is posed. @param {MonsterRig} rig @param {Tier} tier */
function boxOf(rig, tier) {
    rig.root.updateMatrixWorld(true);
    const { min, max } = new THREE.Box3().setFromObject(/** @type {THREE.Object3D} */ (rig.lods.get(tier)), true);
    return [min.toArray(), max.toArray()];
}

/** @param {MonsterRig} rig */
function withNoContext(rig) {
    const { active } = rig.definition.attacks[0];
    const during = (rig.setState("attack", active / 2), liveVolumes(rig));
    const after = (rig.setState("attack", active * 1.5), liveVolumes(rig));
    const before = (rig.setState("windup", 0), liveVolumes(rig));
    return { before, during, after };
}

/** The moveset is played twice, with two targets that are always touched. @param {MonsterRig} rig */
function restarted(rig) {
    const { id, startup, active } = rig.definition.attacks[0];
    rig.definition.movesets.push({ id: "once", loop: false, loopDelay: 0, steps: [{ type: "attack", attackId: id }] });
    const landed = [];
    for (let run = 0; run < 2; run++) {
        for (const share of [0.2, 0.5, 0.8]) {
            for (const { actionId } of rig.strikesAt("once", startup + active * share)) {
                landed.push(...["ann", "bob"].filter((target) => rig.landsOnce(actionId, target)).map((target) => [actionId, target]));
            }
        }
        rig.restart();
    }
    return landed;
}

/** The tiers that a ray hits, for each tier that is shown. It aims at that tier's first triangle. @param {MonsterRig} rig */
function rays(rig) {
    rig.showColliders(true);
    const hit = TIERS.map((tier) => {
        rig.setLod(tier);
        const mesh = /** @type {THREE.SkinnedMesh} */ (rig.lods.get(tier)?.children[0]);
        // As the renderer does on the first frame.
        rig.resetPose();
        rig.root.updateMatrixWorld(true);
        mesh.computeBoundingSphere();

        // This takes the body well out of those bounds.
        rig.setState("idle", 0);
        rig.joints.get("root")?.translateX(20);
        rig.root.updateMatrixWorld(true);
        const corners = [0, 1, 2].map((corner) => mesh.getVertexPosition(mesh.geometry.index?.getX(corner) ?? 0, new THREE.Vector3()));
        const triangle = new THREE.Triangle(...corners);
        const normal = triangle.getNormal(new THREE.Vector3());
        const raycaster = new THREE.Raycaster(triangle.getMidpoint(new THREE.Vector3()).add(normal), normal.negate());
        return [...new Set(raycaster.intersectObject(rig.root).map(({ object }) => object.parent?.userData.tier ?? "outline"))];
    });
    rig.showColliders(false);
    rig.setLod("near");
    return hit;
}

/** @param {MonsterRig} rig */
function cloned(rig) {
    rig.setState("attack", 0, { normalized: 0.9 });
    const posed = TIERS.map((tier) => boxOf(rig, tier));
    const [socket] = rig.sockets.values();
    socket.add(Object.assign(new THREE.Group(), { name: "the game's own" }));
    const copy = rig.clone();
    const fresh = boxOf(copy, "near");

    rig.resetPose();
    copy.setState("attack", 0, { normalized: 0.9 });
    const boxes = { posed, copyPosed: TIERS.map((tier) => boxOf(copy, tier)), rest: boxOf(rig, "near"), fresh };

    const renderer = new THREE.WebGLRenderer();
    renderer.render(new THREE.Scene().add(rig.root, copy.root), new THREE.PerspectiveCamera());
    const geometries = [renderer.info.memory.geometries];
    for (const each of [rig, copy]) {
        each.dispose();
        geometries.push(renderer.info.memory.geometries);
    }
    return { ...boxes, geometries, hasAddition: Boolean(copy.root.getObjectByName("the game's own")) };
}

/** @param {string} id */
export async function probe(id) {
    const loaded = await loadMonster(`/${id}`);
    const rig = new MonsterRig(loaded.definition, await new GLTFLoader().loadAsync(`/${id}.glb`));
    const tiers = [...rig.lods.keys()];
    const idle = [0, 0.9].map((seconds) => (rig.setState("idle", seconds), TIERS.map((tier) => boxOf(rig, tier))));

    rig.setLod("mid");
    rig.setLod(/** @type {Tier} */ ("medium"));
    const afterUnknownTier = shownTiers(rig);
    return { tiers, idle, afterUnknownTier, noContext: withNoContext(rig), landed: restarted(rig), rays: rays(rig), clone: cloned(rig) };
}
