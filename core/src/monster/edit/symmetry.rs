//! Live symmetry: whatever an edit did to one side of the body is done to the other. Keys are left alone.

use std::collections::HashMap;

use glam::Vec3;

use super::change::change;
use super::mirror::{opposite, reflect, side_of};
use crate::base::{FileId, Refusal};
use crate::format::monster::{Collider, Element, Joint, Monster, Part, Primitive, Rig, Socket};
use crate::project::Edit;

/// Something that can have a twin, whose id is the opposite of its own.
trait Sided: Clone + PartialEq + 'static {
    const ELEMENT: fn(usize) -> Element;

    fn list(rig: &Rig) -> &Vec<Self>;
    fn list_mut(rig: &mut Rig) -> &mut Vec<Self>;
    fn id(&self) -> &str;
    fn id_mut(&mut self) -> &mut String;
    /// The joint that it hangs on.
    fn host(&self) -> Option<&str>;
    fn mirrored(&self) -> Self;
    /// Takes the values in which `new` differs from `old`, and keeps its own otherwise.
    fn follow(&mut self, old: &Self, new: &Self);
}

macro_rules! stored_in {
    ($list:ident, $element:ident) => {
        const ELEMENT: fn(usize) -> Element = Element::$element;

        fn list(rig: &Rig) -> &Vec<Self> {
            &rig.$list
        }

        fn list_mut(rig: &mut Rig) -> &mut Vec<Self> {
            &mut rig.$list
        }

        fn id(&self) -> &str {
            &self.id
        }

        fn id_mut(&mut self) -> &mut String {
            &mut self.id
        }
    };
}

fn follow<T: Clone + PartialEq>(own: &mut T, old: &T, new: &T) {
    if old != new {
        own.clone_from(new);
    }
}

fn follow_axes(own: &mut Vec3, old: Vec3, new: Vec3) {
    *own = Vec3::select(old.cmpeq(new), *own, new);
}

impl Sided for Joint {
    stored_in!(joints, Joint);

    fn host(&self) -> Option<&str> {
        self.parent.as_deref()
    }

    fn mirrored(&self) -> Self {
        let mut twin = self.clone();
        twin.id = opposite(&self.id);
        twin.parent = self.parent.as_deref().map(opposite);
        // A bone of the model belongs to one joint.
        twin.bone = None;
        reflect(&mut twin.position, &mut twin.rotation);
        reflect(&mut Vec3::default(), &mut twin.sway.degrees);
        twin
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        follow(&mut self.parent, &old.parent, &new.parent);
        follow_axes(&mut self.position, old.position, new.position);
        follow_axes(&mut self.rotation, old.rotation, new.rotation);
        follow_axes(&mut self.scale, old.scale, new.scale);
        follow_axes(&mut self.sway.degrees, old.sway.degrees, new.sway.degrees);
        follow(&mut self.sway.hertz, &old.sway.hertz, &new.sway.hertz);
        follow(&mut self.sway.lag, &old.sway.lag, &new.sway.lag);
    }
}

impl Sided for Socket {
    stored_in!(sockets, Socket);

    fn host(&self) -> Option<&str> {
        Some(&self.joint)
    }

    fn mirrored(&self) -> Self {
        let mut twin = self.clone();
        twin.id = opposite(&self.id);
        twin.joint = opposite(&self.joint);
        reflect(&mut twin.position, &mut twin.rotation);
        if let Some(attachment) = &mut twin.attachment {
            reflect(&mut attachment.position, &mut attachment.rotation);
        }
        twin
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        follow(&mut self.joint, &old.joint, &new.joint);
        follow_axes(&mut self.position, old.position, new.position);
        follow_axes(&mut self.rotation, old.rotation, new.rotation);
    }
}

impl Sided for Collider {
    stored_in!(colliders, Collider);

    fn host(&self) -> Option<&str> {
        Some(&self.joint)
    }

    fn mirrored(&self) -> Self {
        let mut twin = self.clone();
        twin.id = opposite(&self.id);
        twin.joint = opposite(&self.joint);
        twin.part = opposite(&self.part);
        for shape in &mut twin.shapes {
            reflect(&mut shape.position, &mut shape.rotation);
        }
        twin
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        follow(&mut self.layer, &old.layer, &new.layer);
        follow(&mut self.joint, &old.joint, &new.joint);
        follow(&mut self.part, &old.part, &new.part);
        if old.shapes.len() != new.shapes.len() {
            return self.shapes.clone_from(&new.shapes);
        }
        for (own, (old, new)) in self
            .shapes
            .iter_mut()
            .zip(old.shapes.iter().zip(&new.shapes))
        {
            follow_shape(own, old, new);
        }
    }
}

fn follow_shape(own: &mut Primitive, old: &Primitive, new: &Primitive) {
    follow(&mut own.shape, &old.shape, &new.shape);
    follow(&mut own.radius, &old.radius, &new.radius);
    follow(&mut own.length, &old.length, &new.length);
    follow_axes(&mut own.size, old.size, new.size);
    follow_axes(&mut own.position, old.position, new.position);
    follow_axes(&mut own.rotation, old.rotation, new.rotation);
}

impl Sided for Part {
    stored_in!(parts, Part);

    fn host(&self) -> Option<&str> {
        Some(&self.joint)
    }

    fn mirrored(&self) -> Self {
        let mut twin = self.clone();
        twin.id = opposite(&self.id);
        twin.joint = opposite(&self.joint);
        reflect(&mut twin.position, &mut twin.rotation);
        twin
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        follow(&mut self.joint, &old.joint, &new.joint);
        follow(&mut self.shape, &old.shape, &new.shape);
        follow(&mut self.taper, &old.taper, &new.taper);
        follow(&mut self.material, &old.material, &new.material);
        follow(&mut self.tiers, &old.tiers, &new.tiers);
        follow_axes(&mut self.size, old.size, new.size);
        follow_axes(&mut self.position, old.position, new.position);
        follow_axes(&mut self.rotation, old.rotation, new.rotation);
    }
}

fn indexes<T: Sided>(rig: &Rig) -> HashMap<&str, usize> {
    let items = T::list(rig).iter().enumerate();
    items.map(|(index, item)| (item.id(), index)).collect()
}

/// One edit, and the copy of its result that gets the other side's share.
struct Echo<'a> {
    before: &'a Monster,
    after: &'a Monster,
    result: Monster,
}

impl Echo<'_> {
    /// Returns whether the edit was a new id for one item of this kind.
    fn rename<T: Sided>(&mut self) -> bool {
        let before = T::list(&self.before.rig);
        let after = T::list(&self.after.rig);
        let mut renamed = before.iter().zip(after).filter(|(a, b)| a.id() != b.id());
        let (Some((old, new)), None) = (renamed.next(), renamed.next()) else {
            return false;
        };
        if before.len() != after.len() {
            return false;
        }

        let keeps_side = side_of(old.id()).is_some() && side_of(old.id()) == side_of(new.id());
        let twin = indexes::<T>(&self.after.rig).remove(&*opposite(old.id()));
        if let Some(twin) = twin.filter(|_| keeps_side) {
            *T::list_mut(&mut self.result.rig)[twin].id_mut() = opposite(new.id());
            self.result.follow_renames(self.after);
        }
        true
    }

    fn add_and_change<T: Sided>(&mut self) {
        let before = T::list(&self.before.rig);
        let after = T::list(&self.after.rig);
        let old_indexes = indexes::<T>(&self.before.rig);
        let new_indexes = indexes::<T>(&self.after.rig);
        let old_of = |id: &str| old_indexes.get(id).map(|&index| &before[index]);

        for item in after {
            let old = old_of(item.id());
            if old == Some(item) || side_of(item.id()).is_none() {
                continue;
            }
            let image = item.mirrored();
            let has_host = |id| self.result.joint_index(id).is_some();
            if !image.host().is_none_or(has_host) {
                continue;
            }

            let list = T::list_mut(&mut self.result.rig);
            match (old, new_indexes.get(image.id())) {
                // Where the edit changed both sides, it knew what it wanted of each.
                (Some(old), Some(&twin)) if old_of(image.id()) == Some(&after[twin]) => {
                    list[twin].follow(&old.mirrored(), &image);
                }
                (None, None) => list.push(image),
                _ => {}
            }
        }
    }

    /// The twins that are still there, of the items that have gone.
    fn orphans<T: Sided>(&self) -> Vec<Element> {
        let remaining = indexes::<T>(&self.after.rig);
        let before = T::list(&self.before.rig).iter();
        let gone = before.filter(|item| !remaining.contains_key(item.id()));
        let twins = gone.filter_map(|item| remaining.get(&*opposite(item.id())));
        twins.map(|&index| T::ELEMENT(index)).collect()
    }

    /// A socket that was made for a new attack is of no use on the other side.
    fn drop_idle_sockets(&mut self) {
        let attacks = &self.after.definition.attacks;
        let is_struck_from = |id: &str| attacks.iter().any(|it| it.contact.socket == id);
        let sockets = &mut self.result.rig.sockets;
        sockets.retain(|it| self.after.has_socket(&it.id) || !is_struck_from(&opposite(&it.id)));
    }

    fn finish(mut self) -> Result<Monster, Refusal> {
        let is_rename = self.rename::<Joint>()
            || self.rename::<Socket>()
            || self.rename::<Collider>()
            || self.rename::<Part>();
        if !is_rename {
            self.add_and_change::<Joint>();
            self.add_and_change::<Socket>();
            self.add_and_change::<Collider>();
            self.add_and_change::<Part>();
            self.drop_idle_sockets();

            let orphans = [
                self.orphans::<Joint>(),
                self.orphans::<Socket>(),
                self.orphans::<Collider>(),
                self.orphans::<Part>(),
            ]
            .concat();
            if !orphans.is_empty() {
                self.result.delete(&orphans)?;
            }
        }
        self.after.admits(&self.result)?;
        Ok(self.result)
    }
}

impl Monster {
    /// Does to the other side what has been done to one side since `before`. If the other side cannot
    /// take it, as when an attack strikes from a limb that would go, that side stays as it is.
    pub fn mirror_changes(&mut self, before: &Self) {
        let has_same_body = self.rig.joints == before.rig.joints
            && self.rig.sockets == before.rig.sockets
            && self.rig.colliders == before.rig.colliders
            && self.rig.parts == before.rig.parts;
        if has_same_body {
            return;
        }

        let echo = Echo {
            before,
            after: self,
            result: self.clone(),
        };
        if let Ok(result) = echo.finish() {
            *self = result;
        }
    }

    /// The joint, socket, collider or part that stands opposite this one.
    pub fn twin_of(&self, element: Element) -> Option<Element> {
        self.joint_of(element)?;
        let id = self.id_of(element).filter(|id| side_of(id).is_some())?;
        self.element_with_id(element.list()?, &opposite(id))
    }
}

/// Runs `build`, and mirrors what that does to the monster in `file`, if there is one.
pub fn symmetrically(
    edit: &mut Edit<'_>,
    file: FileId,
    build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let read = |edit: &Edit<'_>| edit.get(file)?.monster()?.current().ok().cloned();
    let before = read(edit);
    build(edit)?;

    match before {
        Some(before) if read(edit).is_some() => change(edit, file, |monster| {
            monster.mirror_changes(&before);
            Ok(None)
        }),
        _ => Ok(()),
    }
}
