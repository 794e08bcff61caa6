// Loads an export in headless Chromium and prints, as JSON, what it does there. The Rust tests judge that.
//
//     node observe.js FOLDER ID '{"moveset": [seconds, ...]}' [PICTURE.png] [--trials '[{"attackId", "frames", "targets"}, ...]']
//     node observe.js FOLDER ID --probe NAME [--with JSON]     runs probes/NAME.js instead

import { readFileSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import validator from "gltf-validator";
import { chromium } from "playwright-core";

const options = { trials: { type: "string", default: "[]" }, probe: { type: "string" }, with: { type: "string", default: "null" } };
const { positionals, values } = parseArgs({ allowPositionals: true, options });
const [folder, id, times, picture] = positionals;
const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(join(folder, `${id}.glb`))));
const invalid = issues.messages.filter(({ severity }) => severity === 0);
if (!times && !values.probe) {
    console.log(JSON.stringify({ invalid }));
    process.exit();
}

const PAGE = `<body style="margin: 0"><script type="importmap">
    {"imports": {"three": "/three/build/three.module.js", "three/addons/": "/three/examples/jsm/"}}
</script></body>`;
const executablePath = process.env.PATH.split(delimiter).map((place) => join(place, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
const page = await browser.newPage({ viewport: { width: 480, height: 480 } });
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
// Every request is answered from the disk, so nothing listens and nothing leaves the machine.
await page.route("**/*", (route) => {
    const pathname = decodeURIComponent(new URL(route.request().url()).pathname);
    if (pathname === "/") return route.fulfill({ contentType: "text/html", body: PAGE });
    if (pathname.startsWith("/probes/")) return route.fulfill({ path: join(import.meta.dirname, pathname) });
    return route.fulfill({ path: join(pathname.startsWith("/three/") ? join(import.meta.dirname, "node_modules") : folder, pathname) });
});
await page.goto("http://localhost/");

if (values.probe) {
    const warnings = [];
    page.on("console", (message) => message.type() === "warning" && !message.text().includes("GL Driver") && warnings.push(message.text()));
    const run = async ([name, id, input]) => (await import(`/probes/${name}.js`)).probe(id, input);
    const seen = await page.evaluate(run, [values.probe, id, JSON.parse(values.with)]);
    await browser.close();
    await new Promise((done) => process.stdout.write(JSON.stringify({ ...seen, invalid, errors, warnings }), done));
    process.exit();
}

const seen = await page.evaluate(async ([id, times, trials]) => {
    const THREE = await import("three");
    const { advanceOf, loadMonster, stateCuesBetween, touches } = await import("/ozforge-monster.js");
    const rig = await loadMonster(`/${id}`);
    const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
    renderer.setSize(480, 480);
    document.body.append(renderer.domElement);
    const scene = new THREE.Scene().add(rig.root, new THREE.HemisphereLight(0xffffff, 0x666666, 3));
    const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 500);
    const draw = (distance = 5) => {
        camera.position.set(-0.6, 0.3, 0.74).setLength(distance);
        camera.lookAt(0, 1, 0);
        rig.updateLod(camera);
        renderer.render(scene, camera);
        const { calls, triangles } = renderer.info.render;
        return { tier: rig.tier, calls, triangles };
    };
    const sockets = () => Object.fromEntries([...rig.sockets].map(([id, node]) => [id, node.getWorldPosition(new THREE.Vector3()).toArray()]));
    const above = (node) => (node.parent ? (node.parent.userData.joint ?? above(node.parent)) : null);

    const rest = sockets();
    const tiers = [5, 15.5, 20, 14.5, 60, 5].map((distance) => ({ ...draw(distance), sockets: sockets() }));
    const pictures = new Set();
    const samples = Object.entries(times).flatMap(([moveset, all]) =>
        all.map((elapsed, index) => {
            const sample = rig.playMoveSet(moveset, elapsed);
            if (index % 40 === 0) draw(), pictures.add(renderer.domElement.toDataURL());
            const advance = advanceOf(rig.definition, moveset, elapsed);
            const projectiles = rig.projectilesAt(moveset, elapsed).map(({ actionId, position }) => [actionId, position.toArray()]);
            const area = rig.liveArea();
            const cues = rig.cuesBetween(moveset, all[index - 1] ?? 0, elapsed);
            return { sample, cues, advance, projectiles, area: area && { ...area, centre: area.centre.toArray() }, sockets: sockets(), live: [...rig.attackVolumes.values()].filter((it) => it.enabled).map((it) => it.id) };
        }),
    );
    const states = ["idle", "investigate", "pursue", "reposition", "stagger", "defeated"];
    const stateCues = Object.fromEntries(states.map((state) => [state, stateCuesBetween(rig.definition, state, 0.05, 5)]));

    // Each attack is played by itself at 60 frames a second, as a game would, with the monster somewhere else in the world.
    const stage = new THREE.Group().translateX(7).translateZ(-3).rotateY(1);
    stage.add(rig.root).updateMatrixWorld();
    const hits = trials.map(({ attackId, frames, targets }) => {
        const moveset = `only ${attackId}`;
        rig.definition.movesets.push({ id: moveset, loop: false, loopDelay: 0, steps: [{ type: "attack", attackId }] });
        const strikesByFrame = Array.from({ length: frames }, (_, frame) => {
            rig.root.position.z = advanceOf(rig.definition, moveset, frame / 60);
            return rig.strikesAt(moveset, frame / 60, { since: (frame - 1) / 60 });
        });
        return targets.map(([position, size, yaw]) => {
            const target = { position: stage.localToWorld(new THREE.Vector3(...position)), size: new THREE.Vector3(...size), yaw: yaw + 1 };
            const frame = strikesByFrame.findIndex((strikes) => strikes.some((strike) => touches(strike, target)));
            return frame < 0 ? null : frame + 1;
        });
    });
    scene.add(rig.root);
    rig.root.position.z = 0;

    rig.resetPose();
    const reset = sockets();
    const attackId = rig.definition.attacks[0]?.id;
    rig.showColliders(true);
    const debugCalls = ["defeated", "attack"].map((state) => (rig.setState(state, 0, { attackId, normalized: 0.5 }), draw().calls));
    const parents = Object.fromEntries([...rig.joints].map(([id, node]) => [id, above(node)]));
    rig.dispose();
    return { rest, reset, tiers, samples, stateCues, hits, debugCalls, parents, pictures: pictures.size, geometriesLeft: renderer.info.memory.geometries };
}, [id, JSON.parse(times), JSON.parse(values.trials)]);

if (picture) await page.screenshot({ path: picture });
await browser.close();
console.log(JSON.stringify({ ...seen, invalid, errors }));
