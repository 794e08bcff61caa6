//! Ambient light and fog. The game has one of each, which stay as they are until something sets them.

use glam::{Vec3, Vec4, vec3};

use crate::base::number::float_prefix;
use crate::base::space::Bounds;
use crate::format::Document;
use crate::format::ozls::Statement;
use crate::format::ozls::{Def, Opcode, def_key};
use crate::format::ozone::{Item, line_key};
use crate::schema::DefType;

/// Of a def that gives a fog's colour alone.
const DEFAULT_DEF_DENSITY: f32 = 0.3;
/// The first of these that a def has runs when the player comes into its zone.
const ENTER_ACTIONS: [&str; 2] = ["on_zone_enter", "on_enter"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Environment {
    pub ambient: Vec3,
    /// Its colour and density.
    pub fog: Vec4,
    /// The distances at which the fog starts, and at which it can be opaque.
    pub fog_range: [f32; 2],
}

impl Environment {
    pub const AT_START_UP: Self = Self {
        ambient: Vec3::splat(0.1),
        fog: Vec4::new(0.7, 0.7, 0.8, 1.0),
        fog_range: [10.0, 100.0],
    };

    pub fn apply(&mut self, setting: Setting) {
        let ambient = setting.ambient.filter(|it| it.is_finite());
        let fog = setting.fog.filter(|it| it.is_finite());
        self.ambient = ambient.unwrap_or(self.ambient);
        self.fog = fog.unwrap_or(self.fog);
        self.fog_range = setting.fog_range.unwrap_or(self.fog_range);
    }
}

/// The parts of the environment that one thing sets.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setting {
    pub ambient: Option<Vec3>,
    pub fog: Option<Vec4>,
    pub fog_range: Option<[f32; 2]>,
}

impl Setting {
    fn of_line(zone: &Item) -> Self {
        let mut setting = Self::default();
        if zone.get(line_key::APPLY_AMBIENT) {
            let level = zone.get(line_key::AMBIENT_INTENSITY) / 255.0;
            setting.ambient = zone.get(line_key::AMBIENT_COLOR).map(|it| it * level);
        }
        if zone.get(line_key::APPLY_FOG) {
            let density = zone.get(line_key::FOG_DENSITY);
            setting.fog = zone
                .get(line_key::FOG_COLOR)
                .map(|it| (it / 255.0).extend(density));
            setting.fog_range = Some([zone.get(line_key::FOG_START), zone.get(line_key::FOG_END)]);
        }
        setting
    }

    pub fn of_keys(def: &Def) -> Self {
        if def.def_type() != Some(DefType::SkyZone) {
            return Self::default();
        }
        let density = def.get(def_key::FOG_DENSITY).unwrap_or(DEFAULT_DEF_DENSITY);
        Self {
            ambient: def.get(def_key::AMBIENT_LIGHT),
            fog: def
                .get(def_key::FOG_COLOR)
                .map(|color| color.extend(density)),
            fog_range: None,
        }
    }

    /// What the def's enter action sets outside any `if`. Only a play knows what a condition comes to.
    fn of_script(def: &Def, text: &[u8]) -> Self {
        let named = |name| def.actions().iter().find(|action| action.name == name);
        let action = ENTER_ACTIONS.into_iter().find_map(named);

        let mut setting = Self::default();
        let mut depth = 0_usize;
        for span in action
            .into_iter()
            .flat_map(|action| action.statements(text))
        {
            let statement = Statement::read(text, span);
            let number = |index: usize| {
                let word = statement
                    .arguments
                    .get(index)
                    .map(|span| &text[span.clone()]);
                word.and_then(float_prefix)
                    .map_or(0.0, |(number, _)| number)
            };
            let color = vec3(number(0), number(1), number(2));
            match statement.opcode {
                Some(Opcode::If) => depth += 1,
                Some(Opcode::EndIf) => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                Some(Opcode::SetAmbient) => setting.ambient = Some(color),
                Some(Opcode::SetFog) => setting.fog = Some(color.extend(number(3))),
                Some(Opcode::Stop | Opcode::End) => break,
                _ => {}
            }
        }
        setting
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ZoneType {
    Sky,
    Sound,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    bounds: Bounds,
    zone_type: ZoneType,
    from_line: Setting,
    from_keys: Setting,
    from_script: Setting,
}

impl Zone {
    /// `def` is the file of the def that has the zone's name.
    pub fn of(item: &Item, def: Option<&Document>) -> Option<Self> {
        let zone_type = match item.get(line_key::TYPE)?.to_ascii_lowercase().as_str() {
            "sky" => ZoneType::Sky,
            "sound" | "gameplay_sound" => ZoneType::Sound,
            _ => ZoneType::Other,
        };
        let def = def.and_then(|document| Some((document.def()?, document.bytes())));
        Some(Self {
            bounds: item.bounds()?,
            zone_type,
            from_line: Setting::of_line(item),
            from_keys: def
                .map(|(def, _)| Setting::of_keys(def))
                .unwrap_or_default(),
            from_script: def
                .map(|(def, text)| Setting::of_script(def, text))
                .unwrap_or_default(),
        })
    }
}

/// A world's zones, the smallest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Zones(Vec<Zone>);

impl Zones {
    pub fn of(mut zones: Vec<Zone>) -> Self {
        let volume = |zone: &Zone| zone.bounds.size().element_product();
        zones.sort_by(|a, b| volume(a).total_cmp(&volume(b)));
        Self(zones)
    }

    pub fn has_sky(&self) -> bool {
        self.0.iter().any(|zone| zone.zone_type == ZoneType::Sky)
    }

    /// The zones that count for a player, the smallest first. Of the sky zones only one does.
    fn around(&self, eye: Vec3, body: Bounds) -> Vec<&Zone> {
        let is_sky = |zone: &Zone| zone.zone_type == ZoneType::Sky;
        let sky = self
            .0
            .iter()
            .position(|zone| is_sky(zone) && zone.bounds.contains(eye));
        let counts = |&(index, zone): &(usize, &Zone)| {
            Some(index) == sky || (!is_sky(zone) && zone.bounds.touches(body))
        };
        self.0
            .iter()
            .enumerate()
            .filter(counts)
            .map(|(_, zone)| zone)
            .collect()
    }

    /// Does to `environment` what coming to this place would.
    pub fn enter(&self, eye: Vec3, body: Bounds, environment: &mut Environment) {
        let around = self.around(eye, body);
        let sky = around.iter().find(|zone| zone.zone_type == ZoneType::Sky);
        let smallest = around.first().filter(|it| it.zone_type == ZoneType::Other);
        for zone in sky.into_iter().chain(smallest) {
            environment.apply(zone.from_keys);
            environment.apply(zone.from_script);
        }
        for setting in self.line_settings(eye, body) {
            environment.apply(setting);
        }
    }

    /// What the lines of the zones around a player set, in the order to apply them.
    pub fn line_settings(&self, eye: Vec3, body: Bounds) -> impl Iterator<Item = Setting> {
        self.around(eye, body)
            .into_iter()
            .rev()
            .map(|zone| zone.from_line)
    }

    pub fn has_line_settings(&self) -> bool {
        let mut settings = self.0.iter().map(|zone| zone.from_line);
        settings.any(|it| it.ambient.is_some() || it.fog.is_some())
    }
}
