//! Chooses the prop for each line, and makes each figure once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use ozforge_core::model::Model;
use ozforge_core::ozone::scenery::{MaterialLayers, Scenery};
use ozforge_core::ozone::{Item, Kind, line_key};
use ozforge_core::picture::Pixels;
use ozforge_core::space::to_view;

use super::figure::Figure;
use super::{Prop, Role};
use crate::world::figures::{self, Cover};
use crate::world::surfaces;
use crate::{Batch, Layers, Lens, Maps, Pass};

const SKY_SIZE: f32 = 100.0;
const NPC_SPRITE_HEIGHT: f32 = 3.0;
/// The game draws a pickup this far above its position.
const PICKUP_LIFT: f32 = 0.5;
const PICKUP_ICON_HEIGHT: f32 = 1.0;
const PICKUP_COLOR: Vec3 = vec3(0.25, 0.8, 0.6);

/// Tells figures apart. An asset is known by its address, which holds while the scenery keeps it alive.
#[derive(PartialEq, Eq, Hash)]
enum FigureKey {
    Model { address: usize, cover: Cover },
    Sprite,
    Sky { pan: [i16; 2] },
    Crate,
    Person,
    Gem { color: [u8; 3] },
}

#[derive(Default)]
pub(crate) struct Props {
    pub scenery: Arc<Scenery>,
    figures: HashMap<FigureKey, Arc<Figure>>,
}

impl Props {
    pub fn new(scenery: Arc<Scenery>) -> Self {
        Self {
            scenery,
            figures: HashMap::new(),
        }
    }

    pub fn layers<'a>(&self, pictures: impl IntoIterator<Item = &'a Pixels>) -> Layers {
        Layers::of(pictures.into_iter().map(|it| self.scenery.textures.of(it)))
    }

    /// A plain thing with no pictures.
    fn prop(&mut self, key: FigureKey, make: impl FnOnce() -> Figure, place: Mat4) -> Prop {
        let figure = self.figures.entry(key).or_insert_with(|| Arc::new(make()));
        Prop {
            figure: figure.clone(),
            place,
            pictures: Layers::default(),
            has_maps: false,
            role: Role::Thing,
            animation: None,
        }
    }

    /// A material's diffuse picture goes before `texture`, and either replaces all of the model's own.
    fn model(
        &mut self,
        model: &Arc<Model>,
        texture: Option<&Pixels>,
        material: MaterialLayers,
        place: Mat4,
    ) -> Prop {
        let scenery = &self.scenery;
        let baked = |layer: Option<usize>| scenery.layers.get(layer?);
        let replacement = baked(material.diffuse).or(texture);
        let mut textures = match replacement {
            Some(picture) => vec![scenery.textures.of(picture)],
            None => Layers::of_model(model).0.to_vec(),
        };
        let [normal, emissive] = [material.normal, material.emissive].map(|layer| {
            textures.push(scenery.textures.of(baked(layer)?));
            Some(textures.len() - 1)
        });

        let cover = Cover {
            replaces_pictures: replacement.is_some(),
            maps: Maps::new(normal, emissive, material.normal_strength),
        };
        let address = Arc::as_ptr(model).addr();
        Prop {
            pictures: Layers::of(textures),
            has_maps: !cover.maps.is_empty(),
            ..self.prop(
                FigureKey::Model { address, cover },
                || Figure::of_model(model, cover),
                place,
            )
        }
    }

    /// A picture in its own shape that stands at `foot` and faces the eye.
    fn sprite(&mut self, picture: &Pixels, foot: Vec3, height: f32) -> Prop {
        let pictures = self.layers([picture]);
        let whole = &pictures.0[0].levels()[0];
        let width = height * whole.width as f32 / whole.height as f32;
        let place = upright(foot, vec3(width, height, width));
        Prop {
            pictures,
            role: Role::FacesEye,
            ..self.prop(FigureKey::Sprite, || Figure::new(figures::sprite()), place)
        }
    }

    fn sky_cube(&mut self, pictures: Layers, pan: Vec2, place: Mat4) -> Prop {
        let pan = surfaces::pan_of(pan);
        Prop {
            pictures,
            role: Role::Sky,
            ..self.prop(
                FigureKey::Sky { pan },
                || Figure::new(figures::sky(pan)),
                place,
            )
        }
    }

    /// The world's own sky, around the eye.
    pub fn sky(&mut self, lens: &Lens) -> Option<Batch> {
        let [cap, side] = &self.scenery.sky;
        let pictures = self.layers([
            cap.as_ref().or(side.as_ref())?,
            side.as_ref().or(cap.as_ref())?,
        ]);
        let sky = self.sky_cube(
            pictures,
            Vec2::ZERO,
            upright(lens.eye, Vec3::splat(SKY_SIZE)),
        );
        Some(Batch {
            pass: Pass::Sky,
            ..sky.batch(&sky.figure.whole.at_rest, sky.place)
        })
    }

    pub fn of(&mut self, item: &Item) -> Option<Prop> {
        let kind = item.kind().filter(|kind| !kind.schema().is_brush())?;
        let scenery = self.scenery.clone();
        let at = to_view(item.location()?);

        let prop = match kind {
            Kind::Skybox => self.skybox(&scenery, item, at)?,
            Kind::Npc => self.npc(&scenery, item, at)?,
            Kind::Pickup => self.pickup(&scenery, item, at + Vec3::Y * PICKUP_LIFT)?,
            _ => self.mesh(&scenery, item, at)?,
        };
        let is_drawable = prop.place.is_finite() && surfaces::is_box_in_range(prop.bounds());
        is_drawable.then_some(prop)
    }

    fn skybox(&mut self, scenery: &Scenery, item: &Item, at: Vec3) -> Option<Prop> {
        let side = item.get(line_key::SKYBOX_SIZE) * item.get(line_key::SCALE);
        let pan = vec2(item.get(line_key::PAN_U), item.get(line_key::PAN_V));
        let pictures = self.layers([picture(scenery, item, line_key::TEX.name())?; 2]);
        Some(self.sky_cube(pictures, pan, upright(at, Vec3::splat(side))))
    }

    /// The NPC type's model, else its sprite, else a placeholder.
    fn npc(&mut self, scenery: &Scenery, item: &Item, at: Vec3) -> Option<Prop> {
        if let Some(look) = scenery.npcs.get(&*item.get(line_key::TYPE)?) {
            if let Some(model) = &look.model {
                let place = upright(at + Vec3::Y * look.lift, Vec3::splat(look.scale));
                return Some(self.model(
                    model,
                    look.texture.as_ref(),
                    MaterialLayers::default(),
                    place,
                ));
            }
            if let Some(sprite) = &look.sprite {
                return Some(self.sprite(sprite, at, NPC_SPRITE_HEIGHT));
            }
        }
        Some(self.prop(
            FigureKey::Person,
            || Figure::new(figures::person()),
            upright(at, Vec3::ONE),
        ))
    }

    /// The def's model, else its icon or texture, else a placeholder.
    fn pickup(&mut self, scenery: &Scenery, item: &Item, centre: Vec3) -> Option<Prop> {
        let look = scenery.pickups.get(&*item.get(line_key::TYPE)?);
        if let Some(look) = look {
            if let Some(model) = &look.model {
                let place = upright(centre, Vec3::splat(look.scale));
                return Some(Prop {
                    role: Role::FacesEye,
                    ..self.model(
                        model,
                        look.texture.as_ref(),
                        MaterialLayers::default(),
                        place,
                    )
                });
            }
            if let Some(icon) = look.icon.as_ref().or(look.texture.as_ref()) {
                let foot = centre - Vec3::Y * PICKUP_ICON_HEIGHT / 2.0;
                return Some(self.sprite(icon, foot, PICKUP_ICON_HEIGHT));
            }
        }

        let color = look.and_then(|look| look.color).unwrap_or(PICKUP_COLOR);
        let color = color.to_array().map(|channel| (channel * 255.0) as u8);
        Some(self.prop(
            FigureKey::Gem { color },
            || Figure::new(figures::gem(color)),
            upright(centre, Vec3::ONE),
        ))
    }

    /// The line's model, else a placeholder. `None` for a kind that has no model.
    fn mesh(&mut self, scenery: &Scenery, item: &Item, at: Vec3) -> Option<Prop> {
        let asset = scenery.asset(item, item.model_key()?);
        if let Some(model) = asset.and_then(|asset| asset.model()) {
            let texture = picture(scenery, item, line_key::TEX.name());
            return Some(Prop {
                animation: scenery.animation(item),
                ..self.model(
                    model,
                    texture,
                    scenery.material(item, None),
                    item.model_frame(),
                )
            });
        }

        let turn = Quat::from_rotation_y(item.get(line_key::YAW).to_radians());
        let place = Mat4::from_rotation_translation(turn, at);
        Some(self.prop(
            FigureKey::Crate,
            || Figure::new(figures::roofed_crate()),
            place,
        ))
    }
}

fn picture<'a>(scenery: &'a Scenery, item: &Item, key: &str) -> Option<&'a Pixels> {
    scenery.asset(item, key)?.picture()
}

fn upright(at: Vec3, scale: Vec3) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, at)
}
