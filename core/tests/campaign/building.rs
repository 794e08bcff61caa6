//! Cutting and building with plain boxes. Expected shapes are worked out here from corners, not from the builders.

use glam::{Vec2, Vec3, vec3};
use ozforge_core::job::Progress;
use ozforge_core::ozone::building::{Plan, Site, Spot};
use ozforge_core::ozone::{Item, Kind};
use ozforge_core::play::{Play, proof};
use ozforge_core::space::Bounds;
use ozforge_core::walk::{Exploration, Goal, Search, TrapKind};
use ozforge_core::{FileId, ItemId, Project, Refusal, check::Report};
use proptest::prelude::*;

const WORLD: &str = "GameData/Worlds/W/World.ozone";
const GROUND: &str = "add box 0 0 -0.5 80 1 80 0\n";
/// From X -10 to 10, Y 4 to 5 and Z 0 to 8.
const WALL: &str = "add box 0 4.5 4 20 8 1 0\n";

pub(crate) struct Yard {
    pub project: Project,
    pub file: FileId,
}

pub(crate) fn between(min: [f32; 3], max: [f32; 3]) -> Bounds {
    Bounds::between(min.into(), max.into())
}

fn line_of(bounds: Bounds) -> String {
    let (centre, size) = (bounds.centre(), bounds.size());
    format!(
        "add box {} {} {} {} {} {} 0",
        centre.x, centre.y, centre.z, size.x, size.z, size.y
    )
}

fn volume(bounds: Bounds) -> f32 {
    bounds.size().max(Vec3::ZERO).element_product()
}

fn shared_volume(a: Bounds, b: Bounds) -> f32 {
    volume(Bounds {
        min: a.min.max(b.min),
        max: a.max.min(b.max),
    })
}

impl Yard {
    pub fn of(text: &str) -> Self {
        Self::with_files(&[(WORLD, text)])
    }

    /// The tiles need not be pictures for their slots to count.
    pub fn textured(text: &str) -> Self {
        Self::with_files(&[
            (WORLD, text),
            ("GameData/Worlds/W/oztex/tileset/1.png", ""),
            ("GameData/Worlds/W/oztex/tileset/2.png", ""),
        ])
    }

    fn with_files(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            ozforge_core::disk::write(&folder.path().join(path), text.as_bytes()).unwrap();
        }
        let project = ozforge_core::disk::open(folder.path()).unwrap().0;
        let file = project.files().find(WORLD).unwrap();
        Self { project, file }
    }

    pub fn text(&self) -> String {
        let bytes = self.project.files().get(self.file).unwrap().bytes();
        String::from_utf8(bytes.to_vec()).unwrap()
    }

    pub fn items(&self) -> Vec<(ItemId, std::sync::Arc<Item>)> {
        let world = self
            .project
            .files()
            .get(self.file)
            .unwrap()
            .world()
            .unwrap();
        world
            .entries()
            .iter()
            .map(|it| (it.id, it.item.clone()))
            .collect()
    }

    fn boxes(&self) -> Vec<Bounds> {
        let brushes = self
            .items()
            .into_iter()
            .filter_map(|(_, item)| item.collision_box());
        brushes
            .map(|it| it.map(|corner| (corner * 1e3).round() / 1e3))
            .collect()
    }

    pub fn spot(&self, line: usize, point: Vec3, normal: Vec3) -> Spot {
        let brush = self.items()[line].0;
        Spot {
            brush,
            point,
            normal,
        }
    }

    pub fn build(
        &mut self,
        plan: impl FnOnce(&Site) -> Result<Plan, Refusal>,
    ) -> Result<Plan, Refusal> {
        let files = self.project.files();
        let document = files.get(self.file).unwrap();
        let plan = plan(&Site::of(
            files,
            document,
            document.world().unwrap(),
            |_| false,
        ))?;
        let file = self.file;
        self.project
            .edit("Build", &[], |edit| plan.commit(edit, file))?;
        Ok(plan)
    }

    fn explore(&self, from: Vec3, goals: &[Goal]) -> Exploration {
        let play =
            Play::start(self.project.files(), self.file, Some(from + Vec3::Z * 2.0)).unwrap();
        let search = Search {
            level: play.level(),
            start: play.body,
            goals,
            way_back: None,
            is_hasty: false,
            most_places: 100_000,
        };
        search.run(&Progress::default(), |_| true).unwrap()
    }

    fn traps_from(&self, start: Vec3) -> Vec<TrapKind> {
        let text = format!(
            "playerstart {} {} {}\n{}",
            start.x,
            start.y,
            start.z,
            self.text()
        );
        let project = Project::in_memory([(WORLD, text)]).unwrap();
        let world = project.files().find(WORLD).unwrap();
        let proof = proof::world(project.files(), world, &Progress::default()).unwrap();
        assert!(!proof.places.is_empty());
        proof.traps.iter().map(|trap| trap.kind).collect()
    }

    fn leads(&self, from: Vec3, to: Vec3) -> bool {
        let goal = Goal {
            eye_in: Bounds::centred(to + Vec3::Z * 2.0, Vec3::new(2.0, 2.0, 0.6)),
            is_exit: true,
        };
        self.explore(from, &[goal]).reached[0].is_some()
    }

    #[track_caller]
    fn assert_sound(&self) {
        let boxes = self.boxes();
        for (index, &a) in boxes.iter().enumerate() {
            for &b in &boxes[..index] {
                let is_floor_in_ground = a.max.z <= 0.25 && b.max.z <= 0.25;
                assert!(
                    shared_volume(a, b) < 1e-3 || is_floor_in_ground,
                    "{a:?} {b:?}\n{}",
                    self.text()
                );
            }
        }
        let report = Report::of(self.project.files());
        let rules = report.all().iter().map(|it| it.problem.rule.name);
        let about_boxes = [
            "flickering-tops",
            "low-headroom",
            "low-doorway",
            "neither-step-nor-cover",
        ];
        let found: Vec<_> = rules.filter(|rule| about_boxes.contains(rule)).collect();
        assert_eq!(found, [""; 0], "{}", self.text());
    }
}

#[test]
fn a_doorway_is_three_boxes_and_a_window_four_in_the_walls_own_place() {
    let text = format!("# Yard\r\n{}  {}playerstart 0 0 0", GROUND, WALL).replace("0\n", "0\r\n");
    let mut yard = Yard::of(&text);
    let spot = yard.spot(1, vec3(2.4, 4.0, 3.0), Vec3::NEG_Y);
    yard.build(|site| site.opening_at(&spot, false, 1.0))
        .unwrap();
    assert_eq!(
        yard.text(),
        "# Yard\r\nadd box 0 0 -0.5 80 1 80 0\r\n  add box -4.5 4.5 4 11 8 1 0\r\n  add box 7 4.5 4 6 8 1 0\r\n  \
         add box 2.5 4.5 6.75 3 2.5 1 0\r\nplayerstart 0 0 0"
    );

    let spot = yard.spot(1, vec3(-5.4, 4.0, 3.0), Vec3::NEG_Y);
    let plan = yard
        .build(|site| site.opening_at(&spot, true, 1.0))
        .unwrap();
    assert_eq!(plan.openings, [between([-7.0, 4.0, 1.5], [-4.0, 5.0, 4.0])]);
    assert_eq!(yard.boxes().len(), 1 + 3 + 3);
    yard.assert_sound();
}

#[test]
fn an_opening_goes_through_walls_that_are_back_to_back_or_in_line_and_spares_one_that_meets_them() {
    let behind = line_of(between([-10.0, 5.0, 0.0], [10.0, 6.0, 8.0]));
    let mut doubled = Yard::of(&format!("{GROUND}{WALL}{behind}\n"));
    let spot = doubled.spot(1, vec3(0.0, 4.0, 3.0), Vec3::NEG_Y);
    let plan = doubled
        .build(|site| site.opening_at(&spot, false, 0.5))
        .unwrap();
    assert_eq!(plan.openings, [between([-1.5, 4.0, 0.0], [1.5, 6.0, 5.5])]);

    let next = line_of(between([10.0, 4.0, 0.0], [30.0, 5.0, 8.0]));
    let across = line_of(between([12.0, -6.0, 0.0], [13.0, 4.0, 8.0]));
    let mut seam = Yard::of(&format!("{GROUND}{WALL}{next}\n{across}\n"));
    let spot = seam.spot(1, vec3(8.0, 4.0, 0.2), Vec3::NEG_Y);
    seam.build(|site| site.opening_to(&spot, vec3(14.0, 4.0, 6.0), 1.0))
        .unwrap();
    assert_eq!(seam.boxes().len(), 1 + 3 + 1, "one lintel spans the seam");
    assert!(seam.text().ends_with(&format!("{across}\n")));
}

#[test]
fn what_cannot_be_cut_gets_a_reason_and_stays() {
    for (line, reason) in [
        ("add box 0 4.5 4 20 8 1 30", "turned box"),
        ("add cyl 0 9 8 5 5 8 16 0", "cylinder cannot be cut"),
        ("add box 0 4.5 2.775 20 5.55 1 0", "sliver 0.05 thick"),
    ] {
        let text = format!("{GROUND}{line}\n");
        let mut yard = Yard::of(&text);
        let spot = yard.spot(1, vec3(0.0, 4.0, 3.0), Vec3::NEG_Y);
        let refusal = yard
            .build(|site| site.opening_at(&spot, false, 1.0))
            .unwrap_err();
        assert!(refusal.0.contains(reason), "{refusal}");
        assert_eq!(yard.text(), text);
    }
}

#[test]
fn a_room_is_closed_and_opens_into_each_room_that_it_touches() {
    for ground in ["", GROUND] {
        let floor = if ground.is_empty() { 0.0 } else { 0.25 };
        let mut yard = Yard::of(ground);
        yard.build(|site| site.room(between([0.0, 0.0, 0.0], [12.0, 10.0, 7.0]), true))
            .unwrap();
        assert_eq!(yard.boxes().len(), ground.lines().count() + 6);
        let inside = vec3(3.0, 3.0, floor);
        let places = yard.explore(inside, &[]).places;
        assert!(
            places
                .iter()
                .all(|it| between([0.0, 0.0, floor], [12.0, 10.0, floor]).contains(*it))
        );

        // One begins at the wall's outer face, one within the wall, and one well inside the first room.
        for (interior, middle) in [
            (
                between([13.0, 0.0, 0.0], [21.0, 14.0, 7.0]),
                vec3(17.0, 12.0, floor),
            ),
            (
                between([0.0, 10.0, 0.0], [8.0, 20.0, 7.0]),
                vec3(4.0, 16.0, floor),
            ),
            (
                between([-9.0, -6.0, floor], [4.0, 4.0, floor + 7.0]),
                vec3(-6.0, -3.0, floor),
            ),
        ] {
            yard.build(|site| site.room(interior, true)).unwrap();
            assert!(yard.leads(inside, middle), "{interior:?}\n{}", yard.text());
            yard.assert_sound();
        }
        let found = yard.explore(inside, &[]);
        assert!(
            yard.traps_from(inside).is_empty() && found.places.iter().all(|it| it.z == floor),
            "{}",
            yard.text()
        );
    }
}

#[test]
fn a_corridor_joins_two_rooms_straight_or_round_a_corner() {
    for (second, end) in [
        (
            between([30.0, 0.0, 0.0], [40.0, 10.0, 7.0]),
            Vec2::new(29.0, 6.0),
        ),
        (
            between([20.0, 25.0, 0.0], [32.0, 35.0, 7.0]),
            Vec2::new(26.0, 24.0),
        ),
        (
            between([20.0, 25.0, 0.0], [32.0, 35.0, 7.0]),
            Vec2::new(26.0, 30.0),
        ),
    ] {
        let mut yard = Yard::of("");
        for interior in [between([0.0, 0.0, 0.0], [10.0, 10.0, 7.0]), second] {
            yard.build(|site| site.room(interior, true)).unwrap();
        }
        let (from, to) = (vec3(3.0, 3.0, 0.0), second.centre().with_z(0.0));
        assert!(!yard.leads(from, to));

        yard.build(|site| site.corridor(vec3(11.0, 5.0, 0.0), end, Some(0), true, 1.0))
            .unwrap();
        assert!(yard.leads(from, to), "{}", yard.text());
        assert!(yard.traps_from(from).is_empty(), "{}", yard.text());
        yard.assert_sound();
    }
}

#[test]
fn a_pool_can_be_swum_in_and_walked_out_of() {
    for (ground, side) in [
        (GROUND, 12.0),
        (GROUND, 3.0),
        ("add box 0 0 -5 80 10 80 0\n", 12.0),
    ] {
        let mut yard = Yard::of(ground);
        yard.build(|site| site.water(between([2.0, 2.0, 0.0], [2.0 + side, 8.0, 0.0])))
            .unwrap();
        yard.assert_sound();
        let text = yard.text();
        assert!(
            text.contains(" -0.25 name=water\n") && text.contains("tex=oztex/water.png"),
            "{text}"
        );
        assert!(
            yard.project
                .files()
                .find("GameData/Worlds/W/oztex/water.png")
                .is_some()
        );

        let found = yard.explore(Vec3::ZERO, &[]);
        assert!(found.places.iter().any(|it| it.z <= -1.5));
        let kinds = yard.traps_from(Vec3::ZERO);
        assert_eq!(
            kinds,
            [TrapKind::Fall],
            "only the ground's own edge\n{text}"
        );
    }
}

#[test]
fn a_ladder_leads_to_the_top_of_its_wall_and_of_what_stands_on_that() {
    let tower = [
        between([0.0, 4.0, 0.0], [8.0, 12.0, 9.0]),
        between([0.0, 4.0, 9.0], [8.0, 12.0, 10.0]),
    ];
    let mut yard = Yard::of(&format!(
        "{GROUND}{}\n{}\n",
        line_of(tower[0]),
        line_of(tower[1])
    ));
    let top = vec3(4.0, 8.0, 10.0);
    assert!(!yard.leads(Vec3::ZERO, top));

    let spot = yard.spot(1, vec3(4.0, 4.0, 3.0), Vec3::NEG_Y);
    yard.build(|site| site.ladder(&spot, 1.0)).unwrap();
    assert!(yard.leads(Vec3::ZERO, top));
    assert!(
        yard.text()
            .ends_with("zone ladder 3 2 0 5 4 10.5 name=ladder\n# @end\n")
    );
    yard.assert_sound();
}

#[test]
fn a_box_is_split_merged_again_and_hollowed() {
    let mut yard = Yard::of(WALL);
    let wall = yard.items()[0].0;
    yard.build(|site| site.split(wall, 0, 3.0)).unwrap();
    assert_eq!(
        yard.text(),
        "add box -3.5 4.5 4 13 8 1 0\nadd box 6.5 4.5 4 7 8 1 0\n"
    );
    let halves: Vec<_> = yard.items().iter().map(|it| it.0).collect();
    yard.build(|site| site.merge(&halves)).unwrap();
    assert_eq!(yard.text(), WALL);

    let mut apart = Yard::of(&format!("{WALL}{GROUND}"));
    let both: Vec<_> = apart.items().iter().map(|it| it.0).collect();
    assert!(
        apart
            .build(|site| site.merge(&both))
            .unwrap_err()
            .0
            .contains("no two")
    );
    assert!(
        apart
            .build(|site| site.hollow(&both))
            .unwrap_err()
            .0
            .contains("an inside")
    );

    let mut block = Yard::of("add box 0 0 4 10 8 12 0\n");
    let id = block.items()[0].0;
    block.build(|site| site.hollow(&[id])).unwrap();
    assert_eq!(block.boxes().len(), 6);
    assert_eq!(
        block.boxes().into_iter().map(volume).sum::<f32>(),
        10.0 * 8.0 * 12.0 - 8.0 * 6.0 * 10.0
    );
    block.assert_sound();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_cut_keeps_exactly_the_volume_outside_the_opening_in_the_fewest_boxes(
        corner in prop::array::uniform3(-80..80_i16),
        size in prop::array::uniform3(2..60_i16),
        shares in prop::array::uniform3((0.05_f32..0.95, -0.3_f32..1.3)),
        axis in 0..3_usize,
        turn in prop::sample::select(vec![0, 90, 180, 270]),
    ) {
        let quarters = |counts: [i16; 3]| Vec3::from(counts.map(|it| f32::from(it) / 4.0));
        let solid = Bounds::between(quarters(corner), quarters(corner) + quarters(size));
        let written = if turn % 180 == 0 { solid } else {
            Bounds::centred(solid.centre(), vec3(solid.size().y, solid.size().x, solid.size().z))
        };
        let line = format!("{} {turn} 2", line_of(written).trim_end_matches(" 0"));
        let mut yard = Yard::of(&format!("# before\n{line}\nplayerstart 1.50 0 0 # after\n"));

        let at = |share: Vec3| solid.min + solid.size() * share;
        let mut point = at(Vec3::from(shares.map(|it| it.0)));
        point[axis] = solid.max[axis];
        let spot = yard.spot(0, point, Vec3::AXES[axis]);
        let other = at(Vec3::from(shares.map(|it| it.1)));
        let Ok(plan) = yard.build(|site| site.opening_to(&spot, other, 0.25)) else {
            prop_assert!(yard.text().contains(&line));
            return Ok(());
        };

        let hole = plan.openings[0];
        let pieces = yard.boxes();
        let kept: f32 = pieces.iter().copied().map(volume).sum();
        prop_assert!((kept - (volume(solid) - volume(hole))).abs() < 1e-2);
        prop_assert_eq!(hole.size()[axis], solid.size()[axis]);
        for (index, &piece) in pieces.iter().enumerate() {
            prop_assert_eq!(shared_volume(piece, solid), volume(piece));
            prop_assert_eq!(shared_volume(piece, hole), 0.0);
            prop_assert!(pieces[..index].iter().all(|&other| shared_volume(piece, other) == 0.0));
        }

        // No box can border two sides of the opening.
        let sides = hole.min.cmpgt(solid.min).bitmask().count_ones() + hole.max.cmplt(solid.max).bitmask().count_ones();
        prop_assert_eq!(pieces.len(), sides as usize);
        let text = yard.text();
        prop_assert!(text.starts_with("# before\n") && text.ends_with("playerstart 1.50 0 0 # after\n"));
        let decimals = text.split([' ', '\n']).filter_map(|word| word.split_once('.'));
        prop_assert!(decimals.into_iter().all(|(_, places)| places.len() <= 5), "{}", text);
    }

    #[test]
    fn stairs_can_be_walked_up_and_down_without_a_jump(
        height in 6..40_u8,
        foot in (-14.0_f32..-1.0, -9.0_f32..9.0),
        top in (1.0_f32..5.0, -3.0_f32..3.0),
        is_downward in any::<bool>(),
    ) {
        let height = f32::from(height) / 4.0;
        let platform = between([0.0, -5.0, 0.0], [10.0, 5.0, height]);
        let mut yard = Yard::of(&format!("add box -5 0 -0.5 50 1 50 0\n{}\n", line_of(platform)));
        let (low, high) = (vec3(foot.0, foot.1, 0.0), vec3(top.0, top.1, height));
        let (from, to) = if is_downward { (high, low) } else { (low, high) };
        let plan = yard.build(|site| site.stairs(from, to, 1.0)).unwrap();
        yard.assert_sound();

        // Walking from the middle of each step to the middle of the next never needs a jump.
        let steps = plan.added().iter().filter(|it| it.kind() == Some(Kind::Box)).filter_map(Item::bounds);
        let mut way: Vec<Vec3> = steps.map(|it| it.centre().with_z(it.max.z)).collect();
        way.push(way[way.len() - 1].clamp(platform.min + 1.0, platform.max - 1.0).with_z(height));
        prop_assert!(way[0].z <= 0.95);
        let play = Play::start(yard.project.files(), yard.file, Some(way[0] + Vec3::Z * 2.0)).unwrap();
        let mut body = play.body;
        for &point in way.iter().chain(way.iter().rev()) {
            for _ in 0..80 {
                let velocity = ((point - body.feet).truncate() * 60.0).clamp_length_max(5.4);
                body.step(play.level(), ozforge_core::walk::Controls { velocity, up: false, down: false });
            }
            prop_assert!(body.feet.abs_diff_eq(point, 0.01), "{} is not {point}\n{}", body.feet, yard.text());
        }
    }
}
