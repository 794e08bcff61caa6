//! New monsters: from a template, as a copy or a variant of another, or from contract JSON.

use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::monster::paths::check_id;
use crate::format::monster::{Anatomy, Definition, Monster, Socket, State};
use crate::format::ron_text;
use crate::monster::replace;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::{Namespace, folders};

/// The anatomies whose templates have limbs. That of [`Anatomy::Other`] is a bare body.
pub const ANATOMIES: [Anatomy; 4] = [
    Anatomy::Biped,
    Anatomy::Quadruped,
    Anatomy::Winged,
    Anatomy::Tentacled,
];

/// The text of a monster that conforms as it stands.
pub fn text(anatomy: Anatomy) -> &'static str {
    match anatomy {
        Anatomy::Quadruped => include_str!("quadruped.monster.ron"),
        Anatomy::Winged => include_str!("winged.monster.ron"),
        Anatomy::Tentacled => include_str!("tentacled.monster.ron"),
        Anatomy::Biped => include_str!("biped.monster.ron"),
        Anatomy::Other => include_str!("bare.monster.ron"),
    }
}

pub(crate) fn template(anatomy: Anatomy) -> Result<Monster, Refusal> {
    ron_text::read(text(anatomy).as_bytes())
        .value
        .ok_or_else(|| Refusal("the template does not parse".to_owned()))
}

/// Creates `GameData/Monsters/<id>.monster.ron` from `source`, comments and all, and selects it.
pub fn create(edit: &mut Edit<'_>, id: &str, source: &[u8]) -> Result<FileId, Refusal> {
    create_changed(edit, id, source, |monster| {
        monster.definition.display_name = display_name_for(id)
    })
}

pub(crate) fn display_name_for(id: &str) -> String {
    let mut name = id.replace(['-', '_'], " ");
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    name
}

pub(crate) fn create_changed(
    edit: &mut Edit<'_>,
    id: &str,
    source: &[u8],
    change: impl FnOnce(&mut Monster),
) -> Result<FileId, Refusal> {
    check_free(edit, id)?;
    let file = edit.create(FilePath::new(&folders::monster_file(id))?, source)?;
    let Some(read) = edit.require(file)?.monster() else {
        refuse!("the source is not a monster")
    };
    let mut monster = Monster::clone(read.current()?);
    change(&mut monster);
    id.clone_into(&mut monster.definition.id);
    replace(edit, file, &monster)?;
    edit.select([Target::file(file)]);
    Ok(file)
}

/// Refuses an id that a new monster cannot have.
pub fn check_free(files: &Files, id: &str) -> Result<(), Refusal> {
    check_id(id)?;
    match files.index().definitions(Namespace::Monster, id).first() {
        Some(other) => refuse!("{} already has the id `{id}`", other.path),
        None => Ok(()),
    }
}

/// Gives a definition the template rig that its archetype names, and the sockets that its attacks do.
pub fn import(edit: &mut Edit<'_>, id: &str, definition: Definition) -> Result<FileId, Refusal> {
    let mut monster = template(anatomy_named_in(&definition.archetype))?;

    let sockets = &monster.rig.sockets;
    let striker = sockets.iter().find(|it| it.id.starts_with("attack-"));
    if let Some(striker) = striker.cloned() {
        for attack in &definition.attacks {
            if !monster.has_socket(&attack.contact.socket) {
                monster.rig.sockets.push(Socket {
                    id: attack.contact.socket.clone(),
                    ..striker.clone()
                });
            }
        }
    }

    monster.definition = definition;
    create_changed(edit, id, ron_text::write(&monster)?.as_bytes(), |_| {})
}

/// A biped, unless a word of the archetype starts like another anatomy.
fn anatomy_named_in(archetype: &str) -> Anatomy {
    const STEMS: [(&str, Anatomy); 4] = [
        ("biped", Anatomy::Biped),
        ("quadruped", Anatomy::Quadruped),
        ("wing", Anatomy::Winged),
        ("tentac", Anatomy::Tentacled),
    ];
    let archetype = archetype.to_lowercase();
    for (stem, anatomy) in STEMS {
        let mut words = archetype.split(|letter: char| !letter.is_alphabetic());
        if words.any(|word| word.starts_with(stem)) {
            return anatomy;
        }
    }
    Anatomy::Biped
}

/// Copies the template's keys for a state, as far as the monster has their joints.
pub(crate) fn lend_animation(monster: &mut Monster, state: State) -> Result<(), Refusal> {
    let mut animations = template(monster.rig.anatomy)?.rig.animations.into_iter();
    let mut lent = animations.find(|animation| animation.state == state);
    if let Some(animation) = &mut lent {
        animation
            .keys
            .retain(|key| monster.joint_index(&key.joint).is_some());
    }
    let Some(lent) = lent.filter(|animation| !animation.keys.is_empty()) else {
        refuse!(
            "the rig shares no joint with the template's `{}`; key a pose for it",
            state.name()
        );
    };
    match monster.animation_for(state, None) {
        Some(index) => monster.rig.animations[index] = lent,
        None => monster.rig.animations.push(lent),
    }
    Ok(())
}
