// @ts-check
// Runs a monster that Ozforge exported, in three.js. The types are JSDoc, which TypeScript reads.
//
//     const rig = await loadMonster("monsters/warden");
//     scene.add(rig.root);
//     rig.playMoveSet("advance", seconds);

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @typedef {"idle"|"investigate"|"pursue"|"reposition"|"windup"|"attack"|"recover"|"stagger"|"defeated"} MonsterState */
/** @typedef {"near"|"mid"|"far"} Tier */
/** @typedef {"solid"|"navigation"|"hurt"|"attack"|"trigger"} Layer */
/**
 * @typedef {{ id: string, startup: number, active: number, recovery: number, contact: { socket: string },
 *     interruptible: { startup: boolean, active: boolean, recovery: boolean } }} AttackTiming
 * @typedef {{ type: "intent", state: MonsterState, duration: number }
 *     | { type: "attack", attackId: string, recoveryExtra?: number }} Step
 * @typedef {{ id: string, loop: boolean, loopDelay: number, steps: Step[] }} MoveSet
 * @typedef {{ speed: number, gravity: number, lifetime: number, count: number, spread: number }} Projectile
 * @typedef {{ radius: number, innerRadius: number, height: number }} Area
 * @typedef {{ attacks?: Record<string, { advance?: number[], projectile?: Projectile, area?: Area }> }} Extensions
 * @typedef {{ id: string, attacks: AttackTiming[], movesets: MoveSet[], extensions?: Extensions }} MonsterDefinition What this module reads of it.
 * @typedef {{ state: MonsterState, attackId: string|null, normalized: number, active: boolean,
 *     interruptible: boolean, phaseIndex: number, cycle: number, actionId: string|null }} Sample
 * @typedef {{ state: MonsterState, elapsed: number, attackId?: string|null, normalized?: number }} Moment
 * @typedef {{ attackId?: string|null, normalized?: number, previous?: Moment, clock?: number }} MonsterPoseContext
 * @typedef {{ shape: "sphere"|"capsule"|"cylinder"|"box", size: number[], node: THREE.Object3D }} ColliderShape
 * @typedef {{ id: string, layer: Layer, owner: string, part: string, enabled: boolean, shapes: ColliderShape[] }} MonsterCollider
 * @typedef {{ clip: THREE.AnimationClip, loop: boolean, phases: number[], apply: (seconds: number) => void }} MonsterAnimationHook
 * @typedef {{ state: MonsterState, start: number, end: number, step: number, attackId: string|null, interruptible: boolean }} Phase
 */

/** @type {MonsterState[]} */
const ATTACK_PHASES = ["windup", "attack", "recover"];
/** @type {Tier[]} */
const TIERS = ["near", "mid", "far"];
const LAYER_COLORS = { solid: 0x8f98a6, navigation: 0x009e73, hurt: 0x56b4e9, attack: 0xd55e00, trigger: 0xf0e442 };

/** Times are whole microseconds, so that a boundary at 0.1 + 0.2 is exactly 0.3. @param {number} seconds */
const micros = (seconds) => Math.round(seconds * 1e6);

/** @type {WeakMap<MoveSet, Phase[]>} */
const compiled = new WeakMap();

/** @param {MonsterDefinition} definition @param {MoveSet} moveset */
function compile(definition, moveset) {
    /** @type {Phase[]} */
    const phases = [];
    /** @param {MonsterState} state @param {number[]} parts @param {number} step @param {string|null} attackId */
    const push = (state, parts, step, attackId, interruptible = true) => {
        if (!parts.every((seconds) => seconds >= 0)) throw new RangeError(`${moveset.id} has a negative duration`);
        const start = phases.at(-1)?.end ?? 0;
        phases.push({ state, start, end: parts.reduce((end, part) => end + micros(part), start), step, attackId, interruptible });
    };
    moveset.steps.forEach((step, index) => {
        if (step.type === "intent") return push(step.state, [step.duration], index, null);
        const attack = definition.attacks.find(({ id }) => id === step.attackId);
        if (!attack || micros(attack.active) === 0) throw new RangeError(`there is no usable attack ${step.attackId}`);
        push("windup", [attack.startup], index, attack.id, attack.interruptible.startup);
        push("attack", [attack.active], index, attack.id, attack.interruptible.active);
        push("recover", [attack.recovery, step.recoveryExtra ?? 0], index, attack.id, attack.interruptible.recovery);
    });
    if (moveset.loop && micros(moveset.loopDelay) > 0) push("idle", [moveset.loopDelay], -1, null);
    if (!phases.at(-1)?.end) throw new RangeError(`${moveset.id} has no length`);
    compiled.set(moveset, phases);
    return phases;
}

/** @param {MonsterDefinition} definition @param {string} movesetId @param {number} elapsed */
function locate(definition, movesetId, elapsed) {
    const moveset = definition.movesets.find(({ id }) => id === movesetId);
    if (!moveset) throw new RangeError(`there is no moveset ${movesetId}`);
    if (!Number.isFinite(elapsed)) throw new RangeError("the time must be finite");
    const phases = compiled.get(moveset) ?? compile(definition, moveset);
    const [length, total] = [phases[phases.length - 1].end, micros(Math.max(elapsed, 0))];
    const [cycle, at] = moveset.loop ? [Math.floor(total / length), total % length] : [0, total];
    return { phases, length, cycle, at, phase: phases.find(({ end }) => end > at) };
}

/**
 * What a moveset is doing after `elapsed` seconds. It is pure.
 * @param {MonsterDefinition} definition @param {string} movesetId @param {number} elapsed @returns {Sample}
 */
export function sampleMoveSet(definition, movesetId, elapsed) {
    const { phases, cycle, at, phase } = locate(definition, movesetId, elapsed);
    return {
        state: phase?.state ?? "idle",
        attackId: phase?.attackId ?? null,
        normalized: phase ? (at - phase.start) / (phase.end - phase.start) : 1,
        active: phase?.state === "attack",
        interruptible: phase?.interruptible ?? true,
        phaseIndex: phase ? phases.indexOf(phase) : phases.length,
        cycle,
        actionId: phase?.attackId ? `${movesetId}:${cycle}:${phase.step}` : null,
    };
}

/**
 * The metres that a moveset's attacks have taken the root along its facing after `elapsed` seconds. It is pure.
 * Move the root by the change since the last frame, and stop it at whatever is in the way.
 * @param {MonsterDefinition} definition @param {string} movesetId @param {number} elapsed
 */
export function advanceOf(definition, movesetId, elapsed) {
    const { phases, cycle, at } = locate(definition, movesetId, elapsed);
    let metres = 0;
    for (const { state, start, attackId } of phases) {
        const attack = definition.attacks.find(({ id }) => id === attackId);
        if (!attack) continue;
        const index = ATTACK_PHASES.indexOf(state);
        const advance = definition.extensions?.attacks?.[attack.id]?.advance?.[index] ?? 0;
        const length = micros([attack.startup, attack.active, attack.recovery][index]);
        const share = at >= start + length ? 1 : Math.max(at - start, 0) / Math.max(length, 1);
        metres += advance * (cycle + share);
    }
    return metres;
}

/** @param {THREE.Object3D} node */
const snapshot = (node) => ({
    node,
    position: node.position.clone(),
    quaternion: node.quaternion.clone(),
    scale: node.scale.clone(),
    morphs: node instanceof THREE.Mesh ? [...(node.morphTargetInfluences ?? [])] : [],
});

/** Moves each node `share` of the way to a snapshot. @param {ReturnType<typeof snapshot>[]} pose @param {number} share */
function fadeTo(pose, share) {
    for (const { node, position, quaternion, scale, morphs } of pose) {
        if (share === 1) {
            node.position.copy(position), node.quaternion.copy(quaternion), node.scale.copy(scale);
        } else {
            node.position.lerp(position, share), node.quaternion.slerp(quaternion, share), node.scale.lerp(scale, share);
        }
        const own = node instanceof THREE.Mesh ? (node.morphTargetInfluences ?? []) : [];
        morphs.forEach((weight, index) => (own[index] = THREE.MathUtils.lerp(own[index], weight, share)));
    }
}

/** @param {THREE.AnimationClip} clip @param {THREE.Object3D} scene @returns {MonsterAnimationHook} */
function hookFor(clip, scene) {
    const setters = clip.tracks.map((track) => {
        const { nodeName, propertyName } = THREE.PropertyBinding.parseTrackName(track.name);
        const [node, interpolant] = [scene.getObjectByName(nodeName), track.InterpolantFactoryMethodLinear()];
        return (/** @type {number} */ seconds) => {
            const value = interpolant.evaluate(seconds);
            if (propertyName === "position" || propertyName === "quaternion" || propertyName === "scale") {
                node?.[propertyName].fromArray(value);
            } else if (node instanceof THREE.Mesh) {
                node.morphTargetInfluences = Array.from(value);
            }
        };
    });
    const { loop, phases } = /** @type {{ loop: boolean, phases: number[] }} */ (clip.userData);
    return { clip, loop, phases, apply: (seconds) => setters.forEach((set) => set(seconds)) };
}

export class MonsterRig {
    /** @type {Map<string, THREE.Object3D>} */ joints = new Map();
    /** @type {Map<string, THREE.Object3D>} */ sockets = new Map();
    /** Solid, navigation and trigger. @type {Map<string, MonsterCollider>} */ colliders = new Map();
    /** @type {Map<string, MonsterCollider>} */ hurtVolumes = new Map();
    /** @type {Map<string, MonsterCollider>} */ attackVolumes = new Map();
    /** By state, and by `attack:` and an attack's id. @type {Map<string, MonsterAnimationHook>} */ animationHooks = new Map();
    /** @type {Map<Tier, THREE.Object3D>} */ lods = new Map();
    /** @type {Tier} */ tier = "near";
    /** @type {ReturnType<typeof snapshot>[]} */ #rest = [];
    /** @type {Map<THREE.Object3D, MonsterCollider>} */ #outlines = new Map();
    #settings = { crossfade: 0, lod: { mid: 15, far: 40, hysteresis: 1 } };

    /** @param {MonsterDefinition} definition @param {{ scene: THREE.Object3D, animations: THREE.AnimationClip[] }} gltf */
    constructor(definition, { scene, animations }) {
        this.definition = definition;
        /** Yours to move and turn; poses never touch it. */
        this.root = scene;
        scene.traverse((node) => {
            const { monster, crossfade, lod, joint, socket, tier, collider: id, layer, owner, part } = node.userData;
            if (monster) this.#settings = { crossfade, lod };
            if (joint) this.joints.set(joint, node);
            if (socket) this.sockets.set(socket, node);
            if (tier) this.lods.set(tier, node);
            if (id) {
                const shapes = node.children.map((child) => ({ shape: child.userData.shape, size: child.userData.size, node: child }));
                const map = layer === "hurt" ? this.hurtVolumes : layer === "attack" ? this.attackVolumes : this.colliders;
                map.set(id, { id, layer, owner, part, enabled: layer !== "attack", shapes });
            }
            // A skinned mesh's bounds are those of its rest pose.
            node.frustumCulled = false;
            if (node !== scene) this.#rest.push(snapshot(node));
        });
        animations.forEach((clip) => this.animationHooks.set(clip.name, hookFor(clip, scene)));
        this.setLod("near");
    }

    /** @param {Tier} tier */
    setLod(tier) {
        this.tier = tier;
        this.lods.forEach((node, own) => (node.visible = own === tier));
    }

    /** Chooses the tier by the authored distances. @param {THREE.Camera} camera */
    updateLod(camera) {
        const { lod } = this.#settings;
        const distance = camera.getWorldPosition(new THREE.Vector3()).distanceTo(this.root.getWorldPosition(new THREE.Vector3()));
        const reached = (/** @type {"mid"|"far"} */ tier) =>
            distance >= lod[tier] + (TIERS.indexOf(this.tier) >= TIERS.indexOf(tier) ? -lod.hysteresis : lod.hysteresis);
        this.setLod(reached("far") ? "far" : reached("mid") ? "mid" : "near");
    }

    resetPose() {
        fadeTo(this.#rest, 1);
        this.#enable(null);
    }

    /**
     * Poses the rig from rest, so the same arguments always give the same pose.
     * @param {MonsterState} state @param {number} elapsed @param {MonsterPoseContext} context
     */
    setState(state, elapsed, { attackId, normalized, previous, clock = 0 } = {}) {
        const now = { state, elapsed, attackId, normalized };
        const fadeSeconds = state === "attack" || state === "recover" ? 0 : Math.min(this.#settings.crossfade, this.#phaseSeconds(now) ?? Infinity);
        const share = fadeSeconds > 0 ? THREE.MathUtils.smoothstep(elapsed, 0, fadeSeconds) : 1;
        const fading = previous && share < 1 && (this.#pose(previous), this.#rest.map(({ node }) => snapshot(node)));
        this.#pose(now);
        if (fading) fadeTo(fading, 1 - share);
        for (const joint of state === "defeated" ? [] : this.joints.values()) {
            const { degrees, hertz, lag } = joint.userData.sway;
            const [x, y, z] = degrees.map((/** @type {number} */ most) => THREE.MathUtils.degToRad(most) * Math.sin((clock * hertz - lag) * 2 * Math.PI));
            joint.quaternion.multiply(new THREE.Quaternion().setFromEuler(new THREE.Euler(x, y, z, "YZX")));
        }
        const progress = this.#progress(now);
        this.#enable(state === "attack" && progress >= 0 && progress < 1 ? attackId : null);
    }

    /** @param {string} movesetId @param {number} elapsed */
    sampleMoveSet(movesetId, elapsed) {
        return sampleMoveSet(this.definition, movesetId, elapsed);
    }

    /** Poses the rig as a moveset has it, and returns the sample. @param {string} movesetId @param {number} elapsed */
    playMoveSet(movesetId, elapsed) {
        const { phases, length, cycle, at, phase } = locate(this.definition, movesetId, elapsed);
        const [sample, start] = [this.sampleMoveSet(movesetId, elapsed), phase?.start ?? length];
        const before = phases.find((it) => it.end === (start === 0 && cycle > 0 ? length : start) && it.start < it.end);
        const previous = before && { state: before.state, elapsed: (before.end - before.start) / 1e6, attackId: before.attackId, normalized: 1 };
        const { attackId, normalized } = sample;
        this.setState(sample.state, (at - start) / 1e6, { attackId, normalized, previous, clock: Math.max(elapsed, 0) });
        return sample;
    }

    /**
     * The projectiles that are in the air, in the space that the root had at their release. It leaves the rig as `playMoveSet` does.
     * @param {string} movesetId @param {number} elapsed
     * @returns {{ actionId: string, attackId: string, position: THREE.Vector3 }[]}
     */
    projectilesAt(movesetId, elapsed) {
        const { phases, length, cycle, at } = locate(this.definition, movesetId, elapsed);
        const now = cycle * length + at;
        const flying = [];
        for (const { state, start, step, attackId } of phases) {
            const projectile = this.definition.extensions?.attacks?.[attackId ?? ""]?.projectile;
            if (state !== "attack" || !attackId || !projectile) continue;
            const firstCycle = Math.max(Math.floor((now - start - micros(projectile.lifetime)) / length) + 1, 0);
            for (let released = firstCycle; released <= cycle && released * length + start <= now; released++) {
                const release = released * length + start;
                this.playMoveSet(movesetId, release / 1e6);
                const actionId = `${movesetId}:${released}:${step}`;
                const positions = this.#fly(attackId, projectile, (now - release) / 1e6);
                flying.push(...positions.map((position) => ({ actionId, attackId, position })));
            }
        }
        this.playMoveSet(movesetId, elapsed);
        return flying;
    }

    /** The ground area that is live in the current pose, if one is, with its centre on the ground in the root's space. */
    liveArea() {
        for (const { id, enabled, shapes } of this.attackVolumes.values()) {
            const area = this.definition.extensions?.attacks?.[id]?.area;
            if (enabled && area) return { ...area, centre: this.#inRoot(shapes[0].node).setY(0) };
        }
        return null;
    }

    /** Draws every enabled volume as a wireframe. @param {boolean} shown */
    showColliders(shown) {
        this.#outlines.forEach((_, outline) => (release(outline), outline.removeFromParent()));
        this.#outlines.clear();
        for (const collider of shown ? [this.colliders, this.hurtVolumes, this.attackVolumes].flatMap((map) => [...map.values()]) : []) {
            for (const { shape, size: [a, b, c], node } of collider.shapes) {
                const geometry = shape === "box" ? new THREE.BoxGeometry(a, b, c)
                    : shape === "cylinder" ? new THREE.CylinderGeometry(a, a, b, 12)
                    : new THREE.CapsuleGeometry(a, b, 3, 10);
                const outline = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color: LAYER_COLORS[collider.layer], wireframe: true }));
                [outline.visible, outline.frustumCulled] = [collider.enabled, false];
                node.add(outline);
                this.#outlines.set(outline, collider);
            }
        }
    }

    dispose() {
        this.#enable(null);
        this.root.removeFromParent().traverse(release);
    }

    /** @param {THREE.Object3D} node @param {THREE.Vector3} point */
    #inRoot(node, point = new THREE.Vector3()) {
        return this.root.worldToLocal(node.localToWorld(point));
    }

    /**
     * Where each projectile is so long after a release from the current pose, unless it has reached the ground.
     * @param {string} attackId @param {Projectile} projectile @param {number} seconds
     */
    #fly(attackId, { speed, gravity, count, spread }, seconds) {
        const socket = this.sockets.get(this.definition.attacks.find(({ id }) => id === attackId)?.contact.socket ?? "");
        const shape = this.attackVolumes.get(attackId)?.shapes[0];
        if (!socket || !shape) return [];
        const ahead = this.#inRoot(socket, new THREE.Vector3(0, 0, 1)).sub(this.#inRoot(socket)).setLength(speed * seconds);
        const positions = Array.from({ length: count }, (_, index) => {
            const turn = count > 1 ? (index / (count - 1) - 0.5) * THREE.MathUtils.degToRad(spread) : 0;
            const position = ahead.clone().applyAxisAngle(new THREE.Vector3(0, 1, 0), turn).add(this.#inRoot(shape.node));
            return position.setY(position.y - (gravity * seconds ** 2) / 2);
        });
        return positions.filter(({ y }) => y > 0);
    }

    /** @param {Moment} moment */
    #phaseSeconds({ state, attackId }) {
        const attack = this.definition.attacks.find(({ id }) => id === attackId);
        return attack && [attack.startup, attack.active, attack.recovery][ATTACK_PHASES.indexOf(state)];
    }

    /** @param {Moment} moment */
    #progress(moment) {
        return moment.normalized ?? moment.elapsed / Math.max(this.#phaseSeconds(moment) ?? 1, 1e-6);
    }

    /** @param {Moment} moment */
    #pose(moment) {
        fadeTo(this.#rest, 1);
        const phase = ATTACK_PHASES.indexOf(moment.state);
        const own = phase < 0 ? undefined : this.animationHooks.get(`attack:${moment.attackId}`);
        const hook = own ?? this.animationHooks.get(moment.state);
        if (!hook) return;
        const index = own ? phase : 0;
        const [start, length] = [hook.phases.slice(0, index).reduce((sum, part) => sum + part, 0), hook.phases[index]];
        const lengths = phase < 0 ? Math.max(moment.elapsed, 0) / length : this.#progress(moment);
        hook.apply(start + length * (hook.loop ? lengths % 1 : THREE.MathUtils.clamp(lengths, 0, 1)));
    }

    /** @param {string|null|undefined} attackId */
    #enable(attackId) {
        this.attackVolumes.forEach((volume, id) => (volume.enabled = id === attackId));
        this.#outlines.forEach((collider, outline) => (outline.visible = collider.enabled));
    }
}

/** @param {THREE.Object3D} node */
function release(node) {
    if (node instanceof THREE.SkinnedMesh) node.skeleton.dispose();
    if (node instanceof THREE.Mesh) [node.geometry, node.material.map, node.material].forEach((resource) => resource?.dispose());
}

/** Loads `base.json` and `base.glb`. @param {string} base */
export async function loadMonster(base) {
    const response = await fetch(`${base}.json`);
    if (!response.ok) throw new Error(`${base}.json: ${response.status} ${response.statusText}`);
    return new MonsterRig(await response.json(), await new GLTFLoader().loadAsync(`${base}.glb`));
}
