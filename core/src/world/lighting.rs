//! What lights a world in the game: its lights, ambient light and fog, from one place at one moment.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::environment::{Environment, Zone, Zones};
use super::lamps::{Lamp, NO_CONES};
use crate::base::ItemId;
use crate::format::Document;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::format::settings::Player;
use crate::project::Files;
use crate::project::lookup::def_of;
use crate::schema::{DefType, NameKind};

/// How many lights the engine can draw at once.
pub const MAX_LIGHTS: usize = 64;
const LIGHT_KINDS: [Kind; 3] = [Kind::Sun, Kind::PointLight, Kind::SpotLight];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub position: Vec3,
    /// Where a sun shines, or from a spot toward its target. The game's spots shine the opposite way.
    pub direction: Vec3,
    /// Already multiplied by the intensity, and by its effect's tint and flicker.
    pub color: Vec3,
    /// `None` for a sun, and 0 for a light that reaches everywhere.
    pub radius: Option<f32>,
    /// The cosines of the half-angles at which it starts to fade and is gone.
    pub cones: [f32; 2],
}

/// A round sprite at a light, which adds to what is behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flare {
    pub position: Vec3,
    /// From edge to edge.
    pub size: f32,
    /// With its alpha at the centre.
    pub color: Vec4,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    pub lights: Vec<Light>,
    pub flares: Vec<Flare>,
    pub ambient: Vec3,
    /// Its colour and density.
    pub fog: Vec4,
    /// The distances at which the fog starts, and at which it can be opaque.
    pub fog_range: [f32; 2],
    /// The game draws backdrop brushes only in a world that has a sky zone.
    pub draws_backdrops: bool,
}

impl Lighting {
    /// For lines that belong to no world, at time 0. [`WorldLights`] also finds a world's own defs.
    pub fn of<'a>(files: &Files, items: impl Iterator<Item = &'a Item> + Clone, eye: Vec3) -> Self {
        let named = items.map(|item| (item, None));
        WorldLights::gather(files, None, named).seen_from(eye, -Vec3::Y, 0.0)
    }
}

/// A world's lights and zones, read once for many frames.
#[derive(Clone, Debug)]
pub struct WorldLights {
    lamps: Vec<Lamp>,
    zones: Zones,
    player: Player,
    /// Where the eye of a player who starts here is.
    start_eye: Option<Vec3>,
}

impl WorldLights {
    /// `preview` gives the line to use in place of the file's, if there is one.
    pub fn of<'a>(
        files: &Files,
        document: &Document,
        world: &'a World,
        preview: impl Fn(ItemId) -> Option<&'a Item>,
    ) -> Self {
        let unnamed = world.unnamed_zones().into_iter();
        let given_names: HashMap<_, _> = unnamed.map(|(zone, name)| (zone.id, name)).collect();
        let kinds = LIGHT_KINDS
            .into_iter()
            .chain([Kind::Zone, Kind::PlayerStart]);
        let items = kinds.flat_map(|kind| world.of_kind(kind)).map(|entry| {
            let given_name = given_names.get(&entry.id).map(String::as_str);
            (preview(entry.id).unwrap_or(&entry.item), given_name)
        });
        Self::gather(files, Some(document), items)
    }

    /// Each item comes with the name that the game gives it, if its line has none.
    fn gather<'a, 'b>(
        files: &Files,
        from: Option<&Document>,
        items: impl Iterator<Item = (&'a Item, Option<&'b str>)>,
    ) -> Self {
        let player = files.settings().player;
        let mut lamps = Vec::new();
        let mut zones = Vec::new();
        let mut start_eye = None;
        for (item, given_name) in items {
            let own_name = item.get(line_key::NAME);
            let def_file = |def_type| {
                let name = own_name.as_deref().or(given_name)?;
                files.index().resolve(NameKind::Def(def_type), name, from)
            };
            match item.kind() {
                Some(Kind::Zone) => {
                    let def = def_file(DefType::SkyZone).and_then(|file| files.get(file));
                    zones.extend(Zone::of(item, def.map(|it| &**it)));
                }
                Some(Kind::PlayerStart) if start_eye.is_none() => {
                    start_eye = item.location().map(|feet| feet + Vec3::Z * player.eye);
                }
                _ => {
                    let def = def_file(DefType::Light).and_then(|file| def_of(files, file));
                    lamps.extend(Lamp::of(item, def));
                }
            }
        }
        Self {
            lamps,
            zones: Zones::of(zones),
            player,
            start_eye,
        }
    }

    /// As for a player who has come from the world's start to `eye`, and looks along `forward`.
    pub fn seen_from(&self, eye: Vec3, forward: Vec3, secs: f32) -> Lighting {
        let mut environment = Environment::AT_START_UP;
        for eye in self.start_eye.into_iter().chain([eye]) {
            self.zones
                .enter(eye, self.player.body_at(eye), &mut environment);
        }
        self.lighting(environment, eye, forward, secs)
    }

    fn lighting(&self, environment: Environment, eye: Vec3, forward: Vec3, secs: f32) -> Lighting {
        let lamps = self.ranked(eye);
        let mut lights: Vec<Light> = lamps.iter().map(|lamp| lamp.light_at(secs)).collect();
        if lights.is_empty() {
            lights.push(default_light(eye, forward));
        }
        Lighting {
            lights,
            flares: lamps.iter().flat_map(|lamp| lamp.flares()).collect(),
            ambient: environment.ambient,
            fog: environment.fog,
            fog_range: environment.fog_range,
            draws_backdrops: self.zones.has_sky(),
        }
    }

    /// The lamps that get a slot: suns, then those that reach the eye, then the rest; each nearest first.
    fn ranked(&self, eye: Vec3) -> Vec<&Lamp> {
        let mut ranks = Vec::with_capacity(self.lamps.len());
        for lamp in &self.lamps {
            let distance = lamp.steady.position.distance(eye);
            let class = match lamp.steady.radius {
                None => 0,
                Some(radius) if radius == 0.0 || distance <= radius => 1,
                Some(_) => 2,
            };
            ranks.push((class, distance, lamp));
        }
        ranks.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        ranks
            .into_iter()
            .take(MAX_LIGHTS)
            .map(|(.., lamp)| lamp)
            .collect()
    }
}

/// What the game gives a world that has no light: a dim sun that follows the camera.
fn default_light(eye: Vec3, forward: Vec3) -> Light {
    Light {
        position: eye,
        direction: (forward * 10.0 - Vec3::Z * 5.0).normalize_or(-Vec3::Z),
        color: Vec3::splat(0.4),
        radius: None,
        cones: NO_CONES,
    }
}
