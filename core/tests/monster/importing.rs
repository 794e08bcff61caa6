//! What an import proposes for people, beasts, insects and flyers, and that the monster is sound.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, vec3};
use ozforge_core::Project;
use ozforge_core::check::Report;
use ozforge_core::job::Progress;
use ozforge_core::monster::import::{Plan, Source};
use ozforge_core::monster::{Anatomy, ColliderLayer, Dummy, MonsterRig, PoseContext, State, Swing};

use super::creatures::Creature;

const PERSON: &str = "
    - Hips:0,95,0 Spine:0,110,0 Chest:0,135,0 Neck:0,152,0 Head:0,165,0
    Chest Arm.L:20,145,0 ForeArm.L:48,145,0 Hand.L:74,145,0 HandMiddle1.L:82,145,0
    Hips UpLeg.L:10,92,0 Leg.L:10,50,2 Foot.L:10,10,0 Toe.L:10,4,14";
/// As Blender exports the deforming bones alone: each limb hangs on the armature, and its bones are halved.
const RIGIFY: &str = "
    - DEF-spine:0,100,0 DEF-spine.001:0,115,0 DEF-spine.002:0,129,0 DEF-spine.003:0,145,0 DEF-spine.004:0,162,0 DEF-spine.005:0,168,0 DEF-spine.006:0,175,1
    - DEF-thigh.L:10,103,0 DEF-thigh.L.001:10,78,1 DEF-shin.L:10,53,3 DEF-shin.L.001:10,31,1 DEF-foot.L:10,10,0 DEF-toe.L:10,4,12
    - DEF-upper_arm.L:20,155,0 DEF-upper_arm.L.001:32,150,0 DEF-forearm.L:44,145,-2 DEF-forearm.L.001:55,139,0 DEF-hand.L:66,133,0 DEF-palm.01.L:70,131,0
    - DEF-nose:0,183,14";
/// Its feet hang on the root.
const HOUND: &str = "
    - Back:0,80,-35 Torso:0,80,0 Torso2:0,80,35 Neck:0,88,50 Head:0,100,68
    Head Ear1.L:7,108,66 Ear2.L:9,118,66
    Back Tail1:0,80,-45 Tail2:0,74,-65 Tail3:0,64,-85
    Torso2 FrontShoulder.L:7,70,35 FrontUpperLeg.L:15,70,35 FrontLowerLeg.L:15,38,29
    Back BackUpperLeg.L:15,74,-35 BackLowerLeg.L:15,40,-24
    - FrontFoot.L:15,4,36
    - BackFoot.L:15,4,-35";
const BEAST: &str = "
    - pelvis:0,80,-35 spine:0,80,0 chest:0,80,35 neck:0,88,50 head:0,100,68
    pelvis tail1:0,80,-45 tail2:0,74,-65 tail3:0,64,-85
    chest arm.L:15,70,35 forearm.L:15,38,29 paw.L:15,4,36
    pelvis thigh.L:15,74,-35 shin.L:15,48,-24 hock.L:15,26,-42 foot.L:15,4,-35";
const RAPTOR: &str = "
    - Body:0,100,0 Torso:0,105,30 Shoulders:0,115,55 Neck:0,130,70 Head:0,140,95
    Body Tail1:0,100,-25 Tail2:0,95,-70 Tail3:0,90,-120
    Shoulders FrontUpLeg.L:14,105,55 FrontLowLeg.L:15,88,60 FrontFoot.L:14,80,74
    Body BackUpLeg.L:18,95,0 BackLowLeg.L:18,50,18 BackFoot.L:18,4,0";
const ANT: &str = "
    - thorax:0,50,0 neck:0,54,35 head:0,60,55
    head feeler.L:8,68,60 feeler2.L:14,88,78
    thorax a.L:12,48,22 a2.L:45,68,42 a3.L:70,4,62
    thorax b.L:12,48,0 b2.L:50,68,0 b3.L:82,4,0
    thorax c.L:12,48,-22 c2.L:45,68,-42 c3.L:70,4,-62";
const BIRD: &str = "
    - body:0,60,0 chest:0,66,18 neck:0,76,34 head:0,84,50
    body tail1:0,58,-18 tail2:0,56,-45
    chest wing1.L:10,70,16 wing2.L:50,78,14 wing3.L:95,76,8
    body thigh.L:9,54,0 shin.L:9,30,-8 foot.L:9,4,2";

fn nameless(index: usize, _: &str) -> String {
    format!("Bone.{index:03}")
}

fn read(creature: &mut Creature) -> Source {
    let path = creature.write();
    let source = Source::read(&path, &Progress::default()).unwrap();
    std::fs::remove_dir_all(path.parent().unwrap()).unwrap();
    source
}

fn plan_of(source: &Source) -> Plan {
    Plan::propose(&source.model, source.file_name())
}

/// The monster, which must have no problem at all, and must hit a player who stands ahead and clear of its solid.
#[track_caller]
fn sound(source: &Source, plan: &Plan) -> MonsterRig {
    let mut project = Project::default();
    let mut file = None;
    let import =
        |edit: &mut ozforge_core::Edit<'_>| source.import(edit, plan).map(|it| file = Some(it));
    project.edit("Import", &[], import).unwrap();
    let report = Report::of(project.files());
    let messages: Vec<_> = report
        .all()
        .iter()
        .map(|it| it.problem.message.clone())
        .collect();
    assert!(messages.is_empty(), "{}: {messages:#?}", plan.id);

    let document = project.files().get(file.unwrap()).unwrap();
    let monster = document.monster().unwrap().current().unwrap();
    let rig = MonsterRig::new(monster.linked(project.files(), document));
    let dummy = Dummy::of(project.files().settings());
    let attack = &monster.definition.attacks[0];
    let nearest = monster.definition.locomotion.radius as f32 + dummy.size.x / 2.0;
    let [near, far] = attack.range.map(|it| it as f32);
    let place = Vec2::Y * near.max(nearest).midpoint(far);
    let contact = Swing::of(&rig, attack, 60).first_contact(dummy, place);
    assert!(
        far > nearest && contact.is_some(),
        "{}: {attack:?}",
        plan.id
    );
    rig
}

fn imported(creature: &mut Creature) -> MonsterRig {
    let source = read(creature);
    sound(&source, &plan_of(&source))
}

/// `expected` is of `joint=bone`, where no bone means that the joint has none.
#[track_caller]
fn assert_maps(mut creature: Creature, anatomy: Anatomy, expected: &str) {
    let source = read(&mut creature);
    let plan = plan_of(&source);
    for pair in expected.split_whitespace() {
        let (joint, bone) = pair.split_once('=').unwrap();
        let found = plan
            .bones
            .get(joint)
            .map(|&it| source.model.nodes[it].name.clone());
        let wanted = (!bone.is_empty()).then(|| creature.name_in_file(bone));
        assert_eq!(found, wanted, "{joint} in {:?}", plan.bones);
    }
    assert_eq!(plan.anatomy, anatomy);
    assert_eq!((plan.fit.yaw + creature.turn_degrees) % 360.0, 0.0);
    sound(&source, &plan);
}

fn renamed(lines: &str, rename: fn(usize, &str) -> String) -> Creature {
    let mut creature = Creature::new(lines);
    creature.rename = Some(rename);
    creature
}

fn place(rig: &mut MonsterRig, state: State, secs: f64, joint: &str) -> Vec3 {
    rig.set_state(state, secs, &PoseContext::default());
    rig.joint(joint).unwrap().w_axis.truncate()
}

#[test]
fn a_person_is_mapped_whatever_comes_before_the_names_and_where_half_of_them_say_nothing() {
    let renames: [fn(usize, &str) -> String; 4] = [
        |_, name| format!("Armature_mixamorig:{name}"),
        |_, name| format!("Goblin01_{name}"),
        |index, name| {
            if name.contains("Arm") || name.contains("Hand") {
                nameless(index, name)
            } else {
                name.to_owned()
            }
        },
        |index, name| {
            if name.starts_with(['L', 'F', 'T', 'N']) || name == "Head" {
                nameless(index, name)
            } else {
                name.to_owned()
            }
        },
    ];
    for rename in renames {
        let expected = "pelvis=Hips spine=Spine neck=Neck head=Head shoulder-l=Arm.L elbow-r=ForeArm.R hand-l=Hand.L \
            hip-r=UpLeg.R knee-l=Leg.L ankle-l=Foot.L foot-r=Toe.R wing-l-1=";
        assert_maps(renamed(PERSON, rename), Anatomy::Biped, expected);
    }
}

#[test]
fn a_rigify_rig_is_mapped_and_falls_in_one_piece() {
    let expected = "pelvis=DEF-spine neck=DEF-spine.004 head=DEF-spine.006 elbow-l=DEF-forearm.L hand-r=DEF-hand.R \
        knee-l=DEF-shin.L foot-l=DEF-toe.L";
    assert_maps(Creature::new(RIGIFY), Anatomy::Biped, expected);

    let mut rig = imported(&mut Creature::new(RIGIFY));
    let head = place(&mut rig, State::Defeated, 9.0, "head");
    let shoulder = place(&mut rig, State::Defeated, 9.0, "shoulder-l");
    // At rest they are 20 cm apart sideways, and 20 cm in height.
    assert!(
        head.y < 0.4 && (head.distance(shoulder) - 0.283).abs() < 0.01,
        "{head} {shoulder}"
    );
}

#[test]
fn a_quadruped_gets_its_legs_with_their_pinned_feet() {
    let expected = "pelvis=Back spine=Torso head=Head tail-3=Tail3 shoulder-l=FrontUpperLeg.L hand-r=FrontFoot.R \
        hip-l=BackUpperLeg.L knee-r=BackLowerLeg.R foot-l=BackFoot.L leg2-l=";
    assert_maps(Creature::new(HOUND), Anatomy::Quadruped, expected);
}

#[test]
fn a_quadruped_with_no_names_is_mapped_whichever_way_it_faces() {
    for turn_degrees in [0.0, 90.0, 180.0, 270.0] {
        let mut creature = renamed(BEAST, nameless);
        creature.turn_degrees = turn_degrees;
        let expected = "pelvis=pelvis neck=neck head=head tail-1=tail1 shoulder-l=arm.L hand-r=paw.R hip-l=thigh.L hock-l=hock.L foot-r=foot.R";
        assert_maps(creature, Anatomy::Quadruped, expected);
    }
}

#[test]
fn a_dinosaur_stands_on_two_legs_and_has_arms() {
    let expected = "head=Head tail-2=Tail2 shoulder-l=FrontUpLeg.L hand-l=FrontFoot.L hip-r=BackUpLeg.R foot-l=BackFoot.L";
    assert_maps(Creature::new(RAPTOR), Anatomy::Other, expected);
    assert_maps(renamed(RAPTOR, nameless), Anatomy::Other, expected);
}

#[test]
fn an_insect_walks_on_all_six_legs() {
    let expected =
        "head=head shoulder-l=a.L hand-l=a3.L leg2-r=b.R leg2-foot-l=b3.L hip-l=c.L wing-l-1=";
    assert_maps(Creature::new(ANT), Anatomy::Other, expected);
    let rig = imported(&mut Creature::new(ANT));
    assert_eq!(rig.limbs().iter().filter(|it| it.stands).count(), 6);
}

#[test]
fn a_flyer_gets_its_wings_by_name_or_by_shape() {
    let expected =
        "head=head wing-l-1=wing1.L wing-r-3=wing3.R hip-l=thigh.L tail-1=tail1 shoulder-l=";
    assert_maps(Creature::new(BIRD), Anatomy::Winged, expected);
    assert_maps(renamed(BIRD, nameless), Anatomy::Winged, expected);
}

#[test]
fn a_flyer_with_no_legs_is_in_the_air_until_it_dies() {
    let mut creature = Creature::new(BIRD.rsplit_once('\n').unwrap().0);
    creature.turn("Death", "neck", &[(0.0, 0.0), (1.0, 20.0)]);
    let mut rig = imported(&mut creature);
    assert!(place(&mut rig, State::Idle, 0.0, "head").y > 1.0);
    // The head is 32 cm above the underside of the tail.
    assert!(place(&mut rig, State::Defeated, 9.0, "head").y < 0.36);
}

#[test]
fn any_unit_gives_a_size_that_a_player_can_fight() {
    // The model is 144 of its units tall.
    for (scale, metres) in [
        (0.01, 1.44),
        (1.0, 1.44),
        (10.0, 1.44),
        (0.1, 2.5),
        (0.0001, 2.5),
        (1000.0, 2.5),
    ] {
        let mut creature = Creature::new(RAPTOR);
        creature.scale = scale;
        let height = 144.0 * scale * plan_of(&read(&mut creature)).metres_per_unit;
        assert!((height - metres).abs() < 0.03, "{height} m at {scale}");
    }
}

#[test]
fn the_preview_shows_the_player_at_the_same_scale() {
    let source = read(&mut Creature::new(PERSON));
    let player = Dummy {
        size: vec3(0.6, 1.69, 0.6),
    };
    for times in [1.0, 3.0] {
        let plan = Plan {
            metres_per_unit: times,
            ..plan_of(&source)
        };
        let pixels = plan.preview(&source.model, player, 200);
        let rows_with = |is_blue: bool| {
            let has_one = |row: &&[[u8; 4]]| {
                row.iter()
                    .any(|it| it[3] > 0 && (it[2] / 2 > it[0]) == is_blue)
            };
            pixels.chunks(200).filter(has_one).count() as f32
        };
        let ratio = rows_with(false) / rows_with(true);
        assert!((ratio / times - 1.0).abs() < 0.12, "{ratio} at {times}");
    }
}

#[test]
fn each_state_gets_the_clip_that_suits_it_best() {
    let cases: [(&str, [Option<&str>; 6]); 4] = [
        (
            "Rig|Attack Rig|Death Rig|Gallop_Jump Rig|Gallop Rig|Idle_HitReact Rig|Idle_2 Rig|Jump_ToIdle Rig|Walk_Back Rig|Walk_Slowly",
            [
                Some("Rig|Idle_2"),
                Some("Rig|Walk_Slowly"),
                Some("Rig|Gallop"),
                Some("Rig|Attack"),
                Some("Rig|Idle_HitReact"),
                Some("Rig|Death"),
            ],
        ),
        (
            "Bite Death Flying",
            [
                Some("Flying"),
                Some("Flying"),
                Some("Flying"),
                Some("Bite"),
                None,
                Some("Death"),
            ],
        ),
        (
            "Standing_Attack Dead_Idle Sit_Idle",
            [
                None,
                None,
                None,
                Some("Standing_Attack"),
                None,
                Some("Dead_Idle"),
            ],
        ),
        ("Take001", [Some("Take001"), None, None, None, None, None]),
    ];
    for (names, expected) in cases {
        let mut creature = Creature::new(BEAST);
        for name in names.split(' ') {
            creature.turn(name, "neck", &[(0.0, 0.0), (1.0, 0.0)]);
        }
        let source = read(&mut creature);
        let plan = plan_of(&source);
        let states = [
            State::Idle,
            State::Investigate,
            State::Pursue,
            State::Attack,
            State::Stagger,
            State::Defeated,
        ];
        let chosen = states.map(|it| {
            plan.clips
                .get(&it)
                .map(|&clip| &*source.model.clips[clip].name)
        });
        assert_eq!(chosen, expected);
    }
}

#[test]
fn a_state_with_no_clip_starts_from_the_idle_pose_or_with_the_arms_down() {
    let mut rig = imported(&mut Creature::new(PERSON));
    for state in [
        State::Idle,
        State::Investigate,
        State::Windup,
        State::Stagger,
        State::Defeated,
    ] {
        let context = PoseContext {
            attack: Some("swing"),
            ..PoseContext::default()
        };
        rig.set_state(state, 0.0, &context);
        let hand = rig.joint("hand-l").unwrap().w_axis;
        assert!(hand.x < 0.5 && hand.y < 1.1, "{state:?}: {hand}");
    }

    let mut creature = Creature::new(PERSON);
    creature.turn("Idle", "Spine", &[(0.0, 30.0), (1.0, 30.0)]);
    let mut rig = imported(&mut creature);
    // The head is 55 cm above the spine.
    let head = place(&mut rig, State::Stagger, 0.0, "head");
    assert!((head.z - 0.275).abs() < 0.01, "{head}");
}

#[test]
fn hurt_volumes_leave_out_a_hat_and_what_is_held() {
    let hurt = |creature: &mut Creature| {
        let mut colliders = imported(creature).monster().rig.colliders.clone();
        colliders.retain(|it| it.layer == ColliderLayer::Hurt);
        colliders
    };
    let mut dressed = Creature::new(PERSON);
    dressed.wear("Cube.004", "Head", Vec3::Y * 30.0, vec3(70.0, 50.0, 70.0));
    dressed.wear("Shield", "ForeArm.L", Vec3::Z * 10.0, vec3(50.0, 50.0, 5.0));
    dressed.wear("Cube.005", "Hand.R", Vec3::Z * 35.0, vec3(4.0, 4.0, 70.0));
    assert_eq!(hurt(&mut dressed), hurt(&mut Creature::new(PERSON)));
}

fn walker() -> Creature {
    let mut creature = Creature::new(PERSON);
    creature.turn(
        "Walk",
        "UpLeg.L",
        &[(0.0, -25.0), (0.5, 25.0), (1.0, -25.0)],
    );
    creature.turn("Walk", "UpLeg.R", &[(0.0, 25.0), (0.5, -25.0), (1.0, 25.0)]);
    creature
}

#[test]
fn a_walk_that_travels_plays_in_place_and_gives_the_speed() {
    let mut creature = walker();
    creature.advance("Walk", "Hips", &[(0.0, 0.0), (1.0, 150.0)]);
    let mut rig = imported(&mut creature);
    assert_eq!(rig.monster().definition.stats.move_speed, 1.5);
    for state in [State::Investigate, State::Pursue, State::Reposition] {
        for secs in [0.0, 0.3, 0.99, 1.0, 1.5] {
            assert!(
                place(&mut rig, state, secs, "pelvis").z.abs() < 0.01,
                "{state:?} at {secs}"
            );
        }
    }
}

#[test]
fn a_walk_in_place_gives_the_speed_of_its_feet() {
    // An ankle 82 cm below the hip goes round at 100° a second.
    let speed = imported(&mut walker())
        .monster()
        .definition
        .stats
        .move_speed;
    assert!(
        (speed - 0.82 * 100_f64.to_radians()).abs() < 0.05,
        "{speed}"
    );
}

#[test]
fn an_attack_that_travels_keeps_its_ground() {
    let mut creature = Creature::new(BEAST);
    creature.advance(
        "Bite",
        "pelvis",
        &[(0.0, 0.0), (0.6, 0.0), (0.8, 90.0), (1.2, 90.0)],
    );
    let rig = imported(&mut creature);
    let advance: f64 = rig.monster().definition.attacks[0].advance.iter().sum();
    assert!((advance - 0.9).abs() < 0.01, "{advance}");
}

#[test]
fn a_sudden_blow_gets_time_to_escape_and_a_giant_still_hits() {
    let mut creature = Creature::new(BEAST);
    creature.advance(
        "Attack",
        "pelvis",
        &[(0.0, 0.0), (0.05, 0.0), (0.15, 60.0), (0.6, 0.0)],
    );
    let source = read(&mut creature);
    for metres_per_unit in [0.3, 1.0, 4.0] {
        let plan = Plan {
            metres_per_unit,
            ..plan_of(&source)
        };
        assert!(sound(&source, &plan).monster().definition.attacks[0].startup > 0.2);
    }
}

#[test]
fn a_blow_from_each_hand_is_an_attack_of_its_own() {
    let mut creature = Creature::new(
        &PERSON
            .replace(":48,145", ":22,117")
            .replace(":74,145", ":22,91")
            .replace(":82,145", ":22,83"),
    );
    creature.turn(
        "Attack",
        "Arm.L",
        &[(0.0, -170.0), (0.5, -170.0), (0.65, -70.0), (1.6, -70.0)],
    );
    creature.turn(
        "Attack",
        "Arm.R",
        &[(0.0, -170.0), (1.1, -170.0), (1.25, -70.0), (1.6, -70.0)],
    );
    let rig = imported(&mut creature);
    let monster = rig.monster();
    let hands = monster.definition.attacks.iter().map(|attack| {
        let socket = monster
            .rig
            .sockets
            .iter()
            .find(|it| it.id == attack.contact.socket);
        socket.unwrap().joint.as_str()
    });
    assert_eq!(Vec::from_iter(hands), ["hand-l", "hand-r"]);
}

#[test]
fn a_clip_that_sinks_or_does_not_loop_is_mended_with_keys() {
    let mut creature = Creature::new(PERSON);
    creature.turn("Idle", "Spine", &[(0.0, 0.0), (1.0, 30.0)]);
    creature.turn("Death", "Hips", &[(0.0, 0.0), (1.0, 170.0)]);
    creature.turn("Death", "Spine", &[(0.0, 0.0), (1.0, 0.0)]);
    creature.turn("Hit", "UpLeg.L", &[(0.0, 0.0), (0.5, 10.0), (1.0, 0.0)]);
    let mut rig = imported(&mut creature);
    assert!(place(&mut rig, State::Idle, 0.999, "head").z.abs() < 0.01);
    let monster = rig.monster();
    assert!(
        monster.rig.animations[monster.animation_for(State::Stagger, None).unwrap()]
            .keys
            .is_empty()
    );
}

fn corpus_models() -> PathBuf {
    PathBuf::from(std::env::var_os("OZFORGE_CORPUS").unwrap()).join("models")
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let mut models = Vec::new();
    for path in std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|it| it.unwrap().path())
    {
        if path.is_dir() {
            models.extend(models_in(&path));
        } else if path
            .extension()
            .is_some_and(|it| it == "glb" || it == "gltf")
        {
            models.push(path);
        }
    }
    models
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn every_real_model_is_sound_as_the_command_line_and_the_dialog_propose_it() {
    let mut paths = models_in(&corpus_models());
    paths.extend(models_in(&corpus_models().join("../../faults/models")));
    assert!(paths.len() >= 7);
    for path in paths {
        let source = Source::read(&path, &Progress::default()).unwrap();
        let plan = plan_of(&source);
        sound(&source, &plan);
        let chosen = plan.clone().choose_meshes(&source.model);
        if chosen != plan {
            sound(&source, &chosen);
        }
    }
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn each_melee_clip_of_the_knight_gives_sound_attacks() {
    let source = Source::read(&corpus_models().join("Knight.glb"), &Progress::default()).unwrap();
    let clips = source.model.clips.iter().enumerate();
    for (index, clip) in clips.filter(|(_, it)| it.name.contains("Melee_Attack")) {
        let mut plan = plan_of(&source);
        plan.clips.insert(State::Attack, index);
        plan.id = format!("clip-{index}");
        let rig = sound(&source, &plan);
        let attacks = &rig.monster().definition.attacks;
        // In all the others, any two swords strike at once.
        let count = if clip.name == "Dualwield_Melee_Attack_Chop" {
            2
        } else {
            1
        };
        assert_eq!(attacks.len(), count, "{}", clip.name);
        if clip.name.starts_with("1H") {
            let sockets = &rig.monster().rig.sockets;
            assert_eq!(sockets[sockets.len() - 1].joint, "hand-r", "{}", clip.name);
        }
        if clip.name.contains("Spin") {
            assert!(attacks[0].arc_degrees >= 330.0, "{}", clip.name);
        }
    }
}
