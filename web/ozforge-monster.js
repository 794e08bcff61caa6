// @ts-check
// Runs a monster that Ozforge exported, in three.js. The types are JSDoc, which TypeScript reads.
//
//     const rig = await loadMonster("monsters/warden");
//     scene.add(rig.root);
//     rig.playMoveSet("advance", seconds);

import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBB } from "three/addons/math/OBB.js";

/** @typedef {"idle"|"investigate"|"pursue"|"reposition"|"windup"|"attack"|"recover"|"stagger"|"defeated"} MonsterState */
/** @typedef {"near"|"mid"|"far"} Tier */
/** @typedef {"solid"|"navigation"|"hurt"|"attack"|"trigger"} Layer */
/**
 * @typedef {{ id: string, startup: number, active: number, recovery: number, contact: { socket: string, shape: string },
 *     interruptible: { startup: boolean, active: boolean, recovery: boolean } }} AttackTiming
 * @typedef {{ type: "intent", state: MonsterState, duration: number }
 *     | { type: "attack", attackId: string, recoveryExtra?: number }} Step
 * @typedef {{ id: string, loop: boolean, loopDelay: number, steps: Step[] }} MoveSet
 * @typedef {{ speed: number, gravity: number, lifetime: number, count: number, spread: number }} Projectile
 * @typedef {{ radius: number, innerRadius: number, height: number }} Area
 * @typedef {{ id: string, kind: "sound"|"effect"|"footstep", socket: string, state: MonsterState, attackId: string|null,
 *     time: number, length?: number, loop?: boolean }} Cue
 * @typedef {{ id: string, kind: Cue["kind"], socket: string, elapsed: number, actionId: string|null }} CueEvent
 * @typedef {{ attacks?: Record<string, { advance?: number[], projectile?: Projectile, area?: Area }>, cues?: Cue[] }} Extensions
 * @typedef {{ actionId: string, attackId: string, shape: ColliderShape["shape"]|"ring", size: number[], matrix: THREE.Matrix4 }} Strike
 *     A shape that can hit, in the world. A ring's size is its radius, its height and its inner radius.
 * @typedef {{ position: THREE.Vector3, size: THREE.Vector3, yaw?: number }} Target An upright box: its centre, full extents and radians about Y.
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
const MAX_CUE_EVENTS = 100_000;
/** Between two frames, a sweep or a projectile is placed this often, in seconds, but at most so many times. */
const STRIKE_STEP = 0.004;
const MAX_STRIKE_STEPS = 64;
/** A rig remembers whom this many of its latest actions have landed on. */
const MAX_LANDED_ACTIONS = 1024;
const UP = new THREE.Vector3(0, 1, 0);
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
    return { phases, length, repeats: moveset.loop, cycle, at, phase: phases.find(({ end }) => end > at) };
}

/** @param {string} movesetId @param {number} cycle @param {number} step @param {number} run */
const actionIdOf = (movesetId, cycle, step, run) => `${movesetId}:${cycle}:${step}${run ? `#${run}` : ""}`;

/**
 * What a moveset is doing after `elapsed` seconds. It is pure.
 * @param {MonsterDefinition} definition @param {string} movesetId @param {number} elapsed
 * @param {number} run Counts the restarts, so that each has action ids of its own.
 * @returns {Sample}
 */
export function sampleMoveSet(definition, movesetId, elapsed, run = 0) {
    const { phases, cycle, at, phase } = locate(definition, movesetId, elapsed);
    return {
        state: phase?.state ?? "idle",
        attackId: phase?.attackId ?? null,
        normalized: phase ? (at - phase.start) / (phase.end - phase.start) : 1,
        active: phase?.state === "attack",
        interruptible: phase?.interruptible ?? true,
        phaseIndex: phase ? phases.indexOf(phase) : phases.length,
        cycle,
        actionId: phase?.attackId ? actionIdOf(movesetId, cycle, phase.step, run) : null,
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

/** How far into a phase or a pass a cue comes, in microseconds. @param {Cue} cue @param {number} length */
const offsetIn = (cue, length) => Math.min(Math.round(cue.time * length), Math.max(length - 1, 0));

/** Collects the cues of a window of time, which holds its start and not its end. */
class CueSearch {
    /** @type {{ cue: Cue, at: number, actionId: string|null }[]} */ #found = [];

    /** @param {MonsterDefinition} definition @param {number} from @param {number} to */
    constructor(definition, from, to) {
        if (!Number.isFinite(from + to)) throw new RangeError("the times must be finite");
        this.cues = definition.extensions?.cues ?? [];
        this.from = micros(Math.max(from, 0));
        this.to = micros(Math.max(to, 0));
    }

    /** @param {MonsterState} state @param {string|null} attackId */
    cuesIn(state, attackId = null) {
        return this.cues.filter((cue) => cue.state === state && (cue.attackId ?? attackId) === attackId);
    }

    /**
     * Adds a cue that comes at `first`, and again after each `period` if it `repeats`.
     * @param {Cue} cue @param {{ first: number, period: number, repeats: boolean, until?: number }} series
     * @param {(count: number) => string|null} actionAt
     */
    add(cue, { first, period, repeats, until = Infinity }, actionAt = () => null) {
        const countBefore = (/** @type {number} */ at) => Math.ceil(Math.max(at - first, 0) / period);
        const end = Math.min(countBefore(Math.min(this.to, until)), repeats ? Infinity : 1);
        for (let count = countBefore(this.from); count < end; count++) {
            if (this.#found.length === MAX_CUE_EVENTS) throw new RangeError(`more than ${MAX_CUE_EVENTS} cues come between those times`);
            this.#found.push({ cue, at: first + count * period, actionId: actionAt(count) });
        }
    }

    /** Adds a state's cue through one stay in that state. @param {Cue} cue @param {number} start @param {number} until */
    addPasses(cue, start, until = Infinity) {
        const period = micros(cue.length ?? 1);
        this.add(cue, { first: start + offsetIn(cue, period), period, repeats: cue.loop ?? false, until });
    }

    /** @returns {CueEvent[]} */
    inOrder() {
        this.#found.sort((a, b) => a.at - b.at || this.cues.indexOf(a.cue) - this.cues.indexOf(b.cue));
        return this.#found.map(({ cue: { id, kind, socket }, at, actionId }) => ({ id, kind, socket, elapsed: at / 1e6, actionId }));
    }
}

/**
 * A moveset's cues from `from` seconds up to but not at `to`, in order. It is pure.
 * Ask from the last frame's time to this frame's, and each cue comes exactly once.
 * @param {MonsterDefinition} definition @param {string} movesetId @param {number} from @param {number} to
 * @param {number} run As for `sampleMoveSet`.
 */
export function cuesBetween(definition, movesetId, from, to, run = 0) {
    const search = new CueSearch(definition, from, to);
    const { phases, length, repeats, cycle: firstCycle } = locate(definition, movesetId, from);
    const lastCycle = locate(definition, movesetId, to).cycle;
    for (const { state, start, end, step, attackId } of phases) {
        for (const cue of search.cuesIn(state, attackId)) {
            if (attackId) {
                // A last phase of no length starts where the moveset is already over.
                const first = Math.min(start + offsetIn(cue, end - start), length - 1);
                search.add(cue, { first, period: length, repeats }, (cycle) => actionIdOf(movesetId, cycle, step, run));
            } else if (start + offsetIn(cue, micros(cue.length ?? 1)) < end) {
                for (let cycle = firstCycle; cycle <= lastCycle; cycle++) {
                    search.addPasses(cue, cycle * length + start, cycle * length + end);
                }
            }
        }
    }
    if (!repeats) search.cuesIn("idle").forEach((cue) => search.addPasses(cue, length));
    return search.inOrder();
}

/**
 * The same for a state that no moveset drives, in the seconds since it began.
 * @param {MonsterDefinition} definition @param {MonsterState} state @param {number} from @param {number} to
 */
export function stateCuesBetween(definition, state, from, to) {
    const search = new CueSearch(definition, from, to);
    search.cuesIn(state).forEach((cue) => search.addPasses(cue, 0));
    return search.inOrder();
}

/** Whether a shape from `rig.strikesAt` touches a box. @param {Strike} strike @param {Target} target */
export function touches({ shape, size: [a, b, c], matrix }, { position, size, yaw = 0 }) {
    const toTarget = new THREE.Matrix4().makeRotationY(yaw).setPosition(position).invert();
    const [centre, rotation, scale] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Vector3()];
    toTarget.multiply(matrix).decompose(centre, rotation, scale);
    const half = size.clone().divideScalar(2);
    const girth = Math.max(scale.x, scale.z);

    if (shape === "box") {
        const axes = new THREE.Matrix3().setFromMatrix4(new THREE.Matrix4().makeRotationFromQuaternion(rotation));
        const own = new OBB(centre, new THREE.Vector3(a, b, c).multiply(scale).divideScalar(2), axes);
        return own.intersectsOBB(new OBB(new THREE.Vector3(), half));
    }
    if (shape === "ring") {
        const [x, z] = [Math.abs(centre.x), Math.abs(centre.z)];
        const nearest = Math.hypot(Math.max(x - half.x, 0), Math.max(z - half.z, 0));
        const farthest = Math.hypot(x + half.x, z + half.z);
        return Math.abs(centre.y) <= half.y + (b * scale.y) / 2 && nearest <= a * girth && farthest >= c * girth;
    }
    const box = new THREE.Box3(half.clone().negate(), half);
    if (shape === "sphere") return box.distanceToPoint(centre) <= a * Math.max(girth, scale.y);
    const halfAxis = new THREE.Vector3(0, (b * scale.y) / 2, 0).applyQuaternion(rotation);
    return distanceToSegment(box, centre, halfAxis) <= a * girth;
}

/**
 * The distance from a box is convex along a line, so a ternary search finds the least.
 * @param {THREE.Box3} box @param {THREE.Vector3} centre @param {THREE.Vector3} halfAxis
 */
function distanceToSegment(box, centre, halfAxis) {
    const point = new THREE.Vector3();
    const distanceAt = (/** @type {number} */ share) => box.distanceToPoint(point.copy(centre).addScaledVector(halfAxis, share));
    let [low, high] = [-1, 1];
    while (high - low > 1e-4) {
        const third = (high - low) / 3;
        if (distanceAt(low + third) < distanceAt(high - third)) high -= third;
        else low += third;
    }
    return distanceAt(low);
}

/** How long a projectile takes to reach the ground. @param {number} height @param {number} rise @param {number} gravity */
function secondsToGround(height, rise, gravity) {
    if (gravity > 0) return (rise + Math.sqrt(rise ** 2 + 2 * gravity * height)) / gravity;
    return rise < 0 ? height / -rise : Infinity;
}

/** @param {THREE.Object3D} node */
const snapshot = (node) => ({
    node,
    position: node.position.clone(),
    quaternion: node.quaternion.clone(),
    scale: node.scale.clone(),
    morphs: node instanceof THREE.Mesh && !node.userData.morphsOf ? [...(node.morphTargetInfluences ?? [])] : [],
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

/** @param {THREE.KeyframeTrack} track @param {Map<string, THREE.Object3D>} nodes */
function setterFor(track, nodes) {
    const { nodeName, propertyName } = THREE.PropertyBinding.parseTrackName(track.name);
    const node = nodes.get(nodeName);
    const interpolant = track.InterpolantFactoryMethodLinear();
    return (/** @type {number} */ seconds) => {
        const value = interpolant.evaluate(seconds);
        if (propertyName === "position" || propertyName === "quaternion" || propertyName === "scale") {
            node?.[propertyName].fromArray(value);
        } else if (node instanceof THREE.Mesh) {
            // In place, since other tiers share the list.
            node.morphTargetInfluences?.splice(0, value.length, ...value);
        }
    };
}

/** @param {THREE.AnimationClip} clip @param {Map<string, THREE.Object3D>} nodes @returns {MonsterAnimationHook} */
function hookFor(clip, nodes) {
    /** Made on first use, which keeps a clone cheap. @type {ReturnType<typeof setterFor>[]|undefined} */
    let setters;
    const apply = (/** @type {number} */ seconds) => {
        setters ??= clip.tracks.map((track) => setterFor(track, nodes));
        setters.forEach((set) => set(seconds));
    };
    const { loop, phases } = /** @type {{ loop: boolean, phases: number[] }} */ (clip.userData);
    return { clip, loop, phases, apply };
}

/** @param {THREE.Object3D} root */
function skinnedMeshesOf(root) {
    return /** @type {THREE.SkinnedMesh[]} */ (root.getObjectsByProperty("isSkinnedMesh", true));
}

/**
 * The GLB keeps its lower tiers in scenes of their own, where a viewer does not show them. This puts them on the main scene's skeleton.
 * @param {THREE.Object3D} scene @param {THREE.Object3D[]} scenes
 */
function gatherTiers(scene, scenes) {
    const skeleton = skinnedMeshesOf(scene).find((mesh) => mesh.parent?.userData.tier)?.skeleton;
    for (const group of scenes.flatMap(({ children }) => children)) {
        const { tier } = group.userData;
        if (!skeleton || !tier || scene.children.some((child) => child.userData.tier === tier)) continue;
        const copy = group.clone();
        skinnedMeshesOf(copy).forEach((mesh) => mesh.bind(skeleton, mesh.bindMatrix));
        scene.add(copy);
    }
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
    /** How often `restart` has been called. */
    run = 0;
    /** @type {ReturnType<typeof snapshot>[]} */ #rest = [];
    /** The export's own nodes, whatever has been added or moved since. @type {Map<THREE.Object3D, THREE.Object3D|null>} */ #parents = new Map();
    /** Those whose bounds fit the current pose. @type {Set<THREE.SkinnedMesh>} */ #measured = new Set();
    /** For each action id, whom it has landed on. @type {Map<string, Set<unknown>>} */ #landed = new Map();
    /** The rigs that share this one's geometry, materials and pictures. @type {Set<MonsterRig>} */ #sharers = new Set([this]);
    /** @type {Map<THREE.Object3D, MonsterCollider>} */ #outlines = new Map();
    #settings = { crossfade: 0, lod: { mid: 15, far: 40, hysteresis: 1 } };

    /**
     * @param {MonsterDefinition} definition
     * @param {{ scene: THREE.Object3D, scenes?: THREE.Object3D[], animations: THREE.AnimationClip[] }} gltf Without `scenes` there is only the near tier.
     */
    constructor(definition, { scene, scenes = [], animations }) {
        this.definition = definition;
        /** Yours to move and turn; poses never touch it. */
        this.root = scene;
        gatherTiers(scene, scenes);

        /** @type {Map<string, THREE.Object3D>} */
        const nodes = new Map();
        scene.traverse((node) => {
            if (!nodes.has(node.name)) nodes.set(node.name, node);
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
            if (node === scene) return;
            this.#rest.push(snapshot(node));
            this.#parents.set(node, node.parent);
        });
        for (const [tier, group] of this.lods) {
            for (const mesh of skinnedMeshesOf(group)) {
                const leader = nodes.get(mesh.userData.morphsOf);
                if (leader instanceof THREE.Mesh) mesh.morphTargetInfluences = leader.morphTargetInfluences;
                mesh.raycast = (raycaster, hits) => {
                    if (this.lods.get(tier)?.visible) this.#raycast(mesh, raycaster, hits);
                };
            }
        }
        animations.forEach((clip) => this.animationHooks.set(clip.name, hookFor(clip, nodes)));
        this.setLod("near");
    }

    /** Another monster of this kind, at rest at the origin. It shares the geometry, materials, pictures and clips, and nothing that you have added. */
    clone() {
        const scene = new THREE.Group();
        /** @type {Map<THREE.Object3D|null|undefined, THREE.Object3D>} */
        const copies = new Map([[this.root, scene]]);
        for (const rest of this.#rest) {
            const copy = rest.node.clone(false);
            fadeTo([{ ...rest, node: copy }], 1);
            copies.get(this.#parents.get(rest.node))?.add(copy);
            copies.set(rest.node, copy);
        }

        /** @type {Map<THREE.Skeleton, THREE.Skeleton>} */
        const skeletons = new Map();
        for (const mesh of skinnedMeshesOf(scene)) {
            const { bones, boneInverses } = mesh.skeleton;
            const skeleton = skeletons.get(mesh.skeleton)
                ?? new THREE.Skeleton(bones.map((bone) => /** @type {THREE.Bone} */ (copies.get(bone))), boneInverses);
            skeletons.set(mesh.skeleton, skeleton);
            mesh.bind(skeleton, mesh.bindMatrix);
        }

        const rig = new MonsterRig(this.definition, { scene, animations: [...this.animationHooks.values()].map(({ clip }) => clip) });
        rig.#sharers = this.#sharers.add(rig);
        return rig;
    }

    /** A name that is no tier's changes nothing. @param {Tier} tier */
    setLod(tier) {
        if (!TIERS.includes(tier)) return console.warn(`there is no tier ${tier}; the tiers are ${TIERS.join(", ")}`);
        this.tier = tier;
        const shown = this.lods.has(tier) ? tier : "near";
        this.lods.forEach((node, own) => (node.visible = own === shown));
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
        this.#measured.clear();
        this.#enable(null);
    }

    /** Call it whenever a moveset's time starts again from 0. From then on, action ids differ from all that came before. */
    restart() {
        this.run++;
    }

    /**
     * True the first time that it is asked about an action and a target, and false from then on.
     * @param {string} actionId @param {unknown} target An id or an object.
     */
    landsOnce(actionId, target) {
        const targets = this.#landed.get(actionId) ?? new Set();
        if (targets.has(target)) return false;
        this.#landed.set(actionId, targets.add(target));
        if (this.#landed.size > MAX_LANDED_ACTIONS) {
            const [oldest] = this.#landed.keys();
            this.#landed.delete(oldest);
        }
        return true;
    }

    /**
     * Poses the rig from rest, so the same arguments always give the same pose. With no `attackId`, an attack's phase is the first attack's.
     * @param {MonsterState} state @param {number} elapsed @param {MonsterPoseContext} context
     */
    setState(state, elapsed, { attackId, normalized, previous, clock = 0 } = {}) {
        const now = this.#withAttack({ state, elapsed, attackId, normalized });
        this.#measured.clear();
        const fadeSeconds = state === "attack" || state === "recover" ? 0 : Math.min(this.#settings.crossfade, this.#phaseSeconds(now) ?? Infinity);
        const share = fadeSeconds > 0 ? THREE.MathUtils.smoothstep(elapsed, 0, fadeSeconds) : 1;
        const fading = previous && share < 1 && (this.#pose(this.#withAttack(previous)), this.#rest.map(({ node }) => snapshot(node)));
        this.#pose(now);
        if (fading) fadeTo(fading, 1 - share);
        for (const joint of state === "defeated" ? [] : this.joints.values()) {
            const { degrees, hertz, lag } = joint.userData.sway;
            const [x, y, z] = degrees.map((/** @type {number} */ most) => THREE.MathUtils.degToRad(most) * Math.sin((clock * hertz - lag) * 2 * Math.PI));
            joint.quaternion.multiply(new THREE.Quaternion().setFromEuler(new THREE.Euler(x, y, z, "YZX")));
        }
        const progress = this.#progress(now);
        this.#enable(state === "attack" && progress >= 0 && progress < 1 ? now.attackId : null);
    }

    /** @param {string} movesetId @param {number} elapsed */
    sampleMoveSet(movesetId, elapsed) {
        return sampleMoveSet(this.definition, movesetId, elapsed, this.run);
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
        const flying = this.#projectiles(movesetId, elapsed);
        this.playMoveSet(movesetId, elapsed);
        return flying.map(({ actionId, attackId, matrix }) => ({ actionId, attackId, position: new THREE.Vector3().setFromMatrixPosition(matrix) }));
    }

    /**
     * All that can hit at `elapsed`, in the world, for `touches` and `landsOnce`: contacts, projectiles and areas.
     * It leaves the rig as `playMoveSet` does.
     * @param {string} movesetId @param {number} elapsed
     * @param {object} options
     * @param {number} [options.since] The last frame's time. Sweeps and projectiles are then also given along their way since.
     * @param {(seconds: number) => THREE.Matrix4} [options.rootAt] The root's world matrix at an earlier time, such as a release.
     *     Without it, the root is taken to have moved only by its advance.
     * @returns {Strike[]}
     */
    strikesAt(movesetId, elapsed, { since = elapsed, rootAt = (seconds) => this.#rootBefore(movesetId, seconds, elapsed) } = {}) {
        const strikes = [];
        const steps = THREE.MathUtils.clamp(Math.ceil((elapsed - since) / STRIKE_STEP), 1, MAX_STRIKE_STEPS);
        for (let stepsLeft = steps - 1; stepsLeft >= 0; stepsLeft--) {
            const seconds = elapsed - ((elapsed - since) * stepsLeft) / steps;
            for (const { release, ...strike } of this.#projectiles(movesetId, seconds)) {
                strikes.push({ ...strike, matrix: strike.matrix.premultiply(rootAt(release)) });
            }
            const held = this.#held(movesetId, seconds, stepsLeft > 0);
            if (held) strikes.push({ ...held, matrix: held.matrix.premultiply(rootAt(seconds)) });
        }
        this.playMoveSet(movesetId, elapsed);
        return strikes;
    }

    /** @param {string} movesetId @param {number} from @param {number} to */
    cuesBetween(movesetId, from, to) {
        return cuesBetween(this.definition, movesetId, from, to, this.run);
    }

    /** The ground area that is live in the current pose, if one is, with its centre on the ground in the root's space. */
    liveArea() {
        for (const { id, enabled, shapes } of this.attackVolumes.values()) {
            const area = this.definition.extensions?.attacks?.[id]?.area;
            if (enabled && area) return { ...area, centre: new THREE.Vector3().setFromMatrixPosition(this.#inRoot(shapes[0].node)).setY(0) };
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
                outline.raycast = () => {};
                node.add(outline);
                this.#outlines.set(outline, collider);
            }
        }
    }

    /** What clones share is freed with the last of them. */
    dispose() {
        this.showColliders(false);
        this.#enable(null);
        this.#sharers.delete(this);
        this.root.removeFromParent().traverse((node) => {
            if (node instanceof THREE.SkinnedMesh) node.skeleton.dispose();
            if (this.#sharers.size === 0 || !this.#parents.has(node)) release(node);
        });
    }

    /**
     * three.js measures a skinned mesh once, and would then miss a limb that has moved out of those bounds.
     * @param {THREE.SkinnedMesh} mesh @param {THREE.Raycaster} raycaster @param {THREE.Intersection[]} hits
     */
    #raycast(mesh, raycaster, hits) {
        if (this.#measured.size === 0) {
            this.root.updateWorldMatrix(true, false);
            this.root.updateMatrixWorld(true);
        }
        if (!this.#measured.has(mesh)) {
            mesh.computeBoundingSphere();
            if (mesh.boundingBox) mesh.computeBoundingBox();
            this.#measured.add(mesh);
        }
        THREE.SkinnedMesh.prototype.raycast.call(mesh, raycaster, hits);
    }

    /** @param {Moment} moment @returns {Moment} */
    #withAttack(moment) {
        const isUnnamed = moment.attackId === undefined && ATTACK_PHASES.includes(moment.state);
        return isUnnamed ? { ...moment, attackId: this.definition.attacks[0]?.id } : moment;
    }

    /** A node's frame in the root's. @param {THREE.Object3D} node */
    #inRoot(node) {
        node.updateWorldMatrix(true, false);
        return this.root.matrixWorld.clone().invert().multiply(node.matrixWorld);
    }

    /** @param {string} movesetId @param {number} seconds @param {number} now */
    #rootBefore(movesetId, seconds, now) {
        const metres = advanceOf(this.definition, movesetId, seconds) - advanceOf(this.definition, movesetId, now);
        this.root.updateWorldMatrix(true, false);
        return new THREE.Matrix4().makeTranslation(0, 0, metres).premultiply(this.root.matrixWorld);
    }

    /**
     * The live contact or area in the root's space. Between frames, only a sweep counts.
     * @param {string} movesetId @param {number} seconds @param {boolean} isBetweenFrames @returns {Strike|null}
     */
    #held(movesetId, seconds, isBetweenFrames) {
        const { active, attackId, actionId } = this.sampleMoveSet(movesetId, seconds);
        const volume = this.attackVolumes.get(attackId ?? "")?.shapes[0];
        if (!active || !attackId || !actionId || !volume) return null;
        const { projectile, area } = this.definition.extensions?.attacks?.[attackId] ?? {};
        const isSweep = this.definition.attacks.find(({ id }) => id === attackId)?.contact.shape === "sweep";
        if (projectile || (isBetweenFrames && !isSweep)) return null;

        this.playMoveSet(movesetId, seconds);
        const matrix = this.#inRoot(volume.node);
        if (!area) return { actionId, attackId, shape: volume.shape, size: volume.size, matrix };
        const centre = new THREE.Vector3().setFromMatrixPosition(matrix).setY(area.height / 2);
        return { actionId, attackId, shape: "ring", size: [area.radius, area.height, area.innerRadius], matrix: matrix.makeTranslation(centre) };
    }

    /**
     * Those in the air, each in the root's space at the second of its `release`.
     * @param {string} movesetId @param {number} elapsed @returns {(Strike & { release: number })[]}
     */
    #projectiles(movesetId, elapsed) {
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
                const actionId = actionIdOf(movesetId, released, step, this.run);
                const shapes = this.#fly(attackId, projectile, (now - release) / 1e6);
                flying.push(...shapes.map((shape) => ({ ...shape, actionId, attackId, release: release / 1e6 })));
            }
        }
        return flying;
    }

    /**
     * Where each projectile is so long after a release from the current pose, unless it has reached the ground.
     * @param {string} attackId @param {Projectile} projectile @param {number} seconds
     */
    #fly(attackId, { speed, gravity, count, spread }, seconds) {
        const socket = this.sockets.get(this.definition.attacks.find(({ id }) => id === attackId)?.contact.socket ?? "");
        const volume = this.attackVolumes.get(attackId)?.shapes[0];
        if (!socket || !volume) return [];
        const start = this.#inRoot(volume.node);
        const velocity = new THREE.Vector3(0, 0, 1).transformDirection(this.#inRoot(socket)).multiplyScalar(speed);
        const height = Math.max(new THREE.Vector3().setFromMatrixPosition(start).y, 0);
        if (seconds >= secondsToGround(height, velocity.y, gravity)) return [];

        return Array.from({ length: count }, (_, index) => {
            const turn = count > 1 ? (index / (count - 1) - 0.5) * THREE.MathUtils.degToRad(spread) : 0;
            const way = velocity.clone().applyAxisAngle(UP, turn).multiplyScalar(seconds).addScaledVector(UP, (-gravity * seconds ** 2) / 2);
            return { shape: volume.shape, size: volume.size, matrix: new THREE.Matrix4().makeTranslation(way).multiply(start) };
        });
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
    if (!(node instanceof THREE.Mesh)) return;
    node.geometry.dispose();
    for (const material of [node.material].flat()) {
        for (const value of Object.values(material)) {
            // An environment map belongs to the scene.
            if (value instanceof THREE.Texture && value !== material.envMap) value.dispose();
        }
        material.dispose();
    }
}

/** Loads `base.json` and `base.glb`. @param {string} base */
export async function loadMonster(base) {
    const response = await fetch(`${base}.json`);
    if (!response.ok) throw new Error(`${base}.json: ${response.status} ${response.statusText}`);
    return new MonsterRig(await response.json(), await new GLTFLoader().loadAsync(`${base}.glb`));
}
