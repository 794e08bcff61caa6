//! The stats of the defs that are not part of the campaign, in groups that several types may share.

use super::schema::def;
use crate::schema::field::{Field, IMAGE, MODEL, SOUND, ValueKind, XYZ};
use crate::schema::{DefType, NameKind, rules};

pub(super) const MOVEMENT: &str = "Movement";
pub(super) const UNREAD: &str = "Not read by the game";
const COLOR: ValueKind = ValueKind::Color(1.0);

/// A key that is not written takes the value of the second key, if that is written.
pub(super) const FALLBACKS: [(&str, &str); 5] = [
    ("swing_speed", "fire_rate"),
    ("cooldown", "fire_rate"),
    ("projectile_lifetime", "lifetime"),
    ("viewmodel_mesh", "mesh"),
    ("viewmodel_texture", "texture"),
];

/// Words that the game takes for one of the elements, and that a picker need not offer.
pub(crate) const OTHER_ELEMENTS: [&str; 10] = [
    "flame",
    "burn",
    "ice",
    "cold",
    "lightning",
    "electric",
    "void",
    "mind",
    "radiant",
    "light",
];

const fn number(
    group: &'static str,
    key: &'static str,
    label: &'static str,
    default: &'static str,
) -> Field {
    Field::number(key, label, default).group(group)
}

const fn secs(
    group: &'static str,
    key: &'static str,
    label: &'static str,
    default: &'static str,
) -> Field {
    number(group, key, label, default).unit("s")
}

const fn whole(group: &'static str, key: &'static str, label: &'static str) -> Field {
    Field::integer(key, label, "").group(group)
}

/// With no default: a game type that leaves it out keeps its mode's own rule.
const fn switch(group: &'static str, key: &'static str, label: &'static str) -> Field {
    Field::new(key, label, ValueKind::Toggle).group(group)
}

const fn sound(key: &'static str, label: &'static str) -> Field {
    Field::new(key, label, SOUND).group("Sound")
}

/// A volume or a pitch.
const fn level(key: &'static str, label: &'static str) -> Field {
    number("Sound", key, label, "1")
}

const fn choice(key: &'static str, label: &'static str, words: &'static [&'static str]) -> Field {
    Field::new(key, label, ValueKind::Choice(words))
}

#[rustfmt::skip]
pub(super) const WEAPON: &[Field] = &[
    number("Damage", "damage", "Damage", "10").help("Of each hit or projectile. The game cuts it to a whole number."),
    secs("Damage", "fire_rate", "Shot interval", "0.25").help("The time between two shots, although the key says rate."),
    number("Handling", "magazine", "Magazine", "0").help("0 needs no ammunition. A server has its own table of these."),
    secs("Handling", "reload_time", "Reload time", "2"),
    number("Handling", "spread", "Spread", "0").unit("°").help("The angle between neighbouring projectiles."),
    number("Handling", "recoil", "Recoil", "1").help("How hard the held model kicks."),
    number("Melee", "reach", "Reach", "0").help("Above 0 makes it a melee weapon, which hits the nearest NPC this far ahead."),
    secs("Melee", "swing_speed", "Swing interval", "0.25").help("Unless written, it is the shot interval."),
    number("Melee", "stamina_cost", "Stamina cost", "0").help("Of a pool of 100, which regains 15 a second."),
    number("Projectile", "projectile_speed", "Speed", "20").unit("/s"),
    number("Projectile", "projectile_scale", "Scale", "0.05"),
    Field::new("projectile_color", "Colour", COLOR).or("1,0.8,0.3").group("Projectile"),
];

#[rustfmt::skip]
pub(super) const PROJECTILE: &[Field] = &[
    secs("Projectile", "projectile_lifetime", "Lifetime", "2"),
    secs("Projectile", "lifetime", "Older lifetime", "").help("The older key for the lifetime."),
    number("Projectile", "projectile_count", "Count", "1"),
    Field::new("projectile_mesh", "Shot model", MODEL).group("Projectile").help("Its nose points along +X. With none, a tracer is drawn."),
    Field::new("projectile_texture", "Shot texture", IMAGE).group("Projectile"),
    number("Projectile", "projectile_submesh", "Submesh", "0").help("One that the model does not have draws nothing."),
    number("Projectile", "projectile_yaw", "Yaw", "0").unit("°"),
];

#[rustfmt::skip]
pub(super) const HELD_MODEL: &[Field] = &[
    Field::new("viewmodel_mesh", "Held model", MODEL).group("Held model").help("Unless written, it is the def's own model."),
    Field::new("viewmodel_texture", "Held texture", IMAGE).group("Held model").help("Unless written, it is the def's own texture."),
    Field::new("viewmodel_offset", "Offset", XYZ).or("0.22,-0.18,0.45").group("Held model").help("From the camera."),
    Field::new("viewmodel_rot", "Rotation", XYZ).or("0,0,0").unit("°").group("Held model"),
    number("Held model", "viewmodel_scale", "Length", "1").help("1 is as long as a rifle, 0.55 units."),
    number("Held model", "viewmodel_fov", "Field of view", "65").unit("°"),
    number("Held model", "viewmodel_depth", "Depth", "0.5"),
    number("Held model", "viewmodel_skeletal", "Clips", "0").help("1 forces its clips on, and -1 off."),
    number("Held model", "viewmodel_anim_fps", "Clip rate", "60").unit("/s"),
    Field::new("viewmodel_attachment", "Attachment", MODEL).group("Held model")
        .help("The magazine. Unless written: <model>_AdditionalMeshes.glb."),
    number("Held model", "viewmodel_attachment_mesh", "Its mesh", "").help("Which mesh of the attachment is drawn."),
    Field::new("viewmodel_attachment_offset", "Its offset", XYZ).group("Held model").help("Of the attachment."),
    number("Held model", "viewmodel_attachment_scale", "Its scale", "").help("Of the attachment."),
];

#[rustfmt::skip]
pub(super) const WEAPON_SOUNDS: &[Field] = &[
    sound("fire_sound", "Fire"), level("fire_volume", "Fire volume"), level("fire_pitch", "Fire pitch"),
    sound("swing_sound", "Swing"), level("swing_volume", "Swing volume"), level("swing_pitch", "Swing pitch"),
    sound("reload_sound", "Reload").quotable(), level("reload_volume", "Reload volume"), level("reload_pitch", "Reload pitch"),
    sound("equip_sound", "Equip").quotable(), level("equip_volume", "Equip volume"), level("equip_pitch", "Equip pitch"),
];

#[rustfmt::skip]
pub(super) const HIT_SOUND: &[Field] = &[
    sound("hit_sound", "Hit").quotable(), level("hit_volume", "Hit volume"), level("hit_pitch", "Hit pitch"),
];

#[rustfmt::skip]
pub(super) const SPELL: &[Field] = &[
    choice("cost_type", "Paid with", &["mana", "psychic_energy", "pe"]).or("mana").group("Cost"),
    number("Cost", "mana_cost", "Mana cost", "0").help("Mana regains 12.5 a second."),
    number("Cost", "pe_cost", "Psychic cost", "0").help("Psychic energy regains 8.33 a second."),
    secs("Cost", "cooldown", "Cooldown", "0.5").help("Unless written, it is the shot interval, or else 0.5."),
    secs("Cost", "fire_rate", "Shot interval", "").help("It counts only if there is no cooldown."),
    number("Effect", "damage", "Damage", "10"),
    choice("element", "Element", &["arcane", "fire", "frost", "shock", "psychic", "holy"]).or("arcane").group("Effect")
        .help("A fire projectile burns for 4 s, and a frost one halves speed for 2.5 s."),
    number("Effect", "radius", "Blast radius", "0").help("Above 0 it is an instant blast, with no projectile."),
    number("Effect", "reach", "Blast distance", "6").help("How far ahead the blast is centred."),
    Field::toggle("targets_self", "On the caster", false).group("Effect").help("It is then instant, with no projectile."),
    number("Effect", "heal", "Healing", "0").help("Only an instant spell heals."),
    number("Projectile", "projectile_speed", "Speed", "30").unit("/s"),
    number("Projectile", "projectile_scale", "Scale", "0.15"),
    Field::new("projectile_color", "Colour", COLOR).or("0.65,0.5,1").group("Projectile"),
    number("Projectile", "spread", "Spread", "0").unit("°").help("The width of the whole fan."),
    sound("cast_sound", "Cast").quotable(), level("cast_volume", "Cast volume"), level("cast_pitch", "Cast pitch"),
    secs(UNREAD, "cast_time", "Cast time", "").ignored(),
];

#[rustfmt::skip]
pub(super) const SKILL: &[Field] = &[
    number("Cost", "cost", "Cost", "0"),
    choice("cost_type", "Paid with", &["mana", "psychic_energy"]).or("mana").group("Cost").quotable(),
    number("Tree", "tier", "Row", "1").help("Counted from 1. About four fit."),
    number("Tree", "col", "Column", "0").help("About four fit."),
    Field::new("requires", "Requires", def(DefType::Skill)).group("Tree").quotable().when_missing(&rules::UNKNOWN_DEF),
    number("Bonuses", "health_bonus", "Health", "0"),
    number(UNREAD, "row", "Stored row", "").ignored(),
];

#[rustfmt::skip]
pub(super) const BONUSES: &[Field] = &[
    number("Bonuses", "max_health_bonus", "Max health", "0"),
    number("Bonuses", "max_mana_bonus", "Max mana", "0"),
    number("Bonuses", "max_psychic_energy_bonus", "Max psychic", "0"),
    number("Bonuses", "move_speed_bonus", "Move speed", "0").help("Added to the player's own."),
];

#[rustfmt::skip]
pub(super) const WORN: &[Field] = &[
    choice("equip_slot", "Slot", &["armor", "jewelry1", "jewelry2", "helmet", "boots", "legs", "accessory1", "accessory2"])
        .group("Bonuses").quotable().help("An item that has one is put on when it is collected."),
    number("Bonuses", "defense", "Defence", "0"),
    number("Bonuses", "max_stamina_bonus", "Max stamina", "0"),
];

/// Of anything that a `pickup` line can place.
#[rustfmt::skip]
pub(super) const PLACED: &[Field] = &[
    number("As a pickup", "item_id", "Item id", "").help("A row of the engine's built-in item table, which decides the effect."),
    choice("pickup_category", "Category",
        &["health_vial", "mana_vial", "energy_crystal", "consumable", "key", "coin", "powerup", "ammo", "quest"])
        .group("As a pickup").help("It decides the effect if the item table has no row of this id or name."),
    secs("As a pickup", "respawn_time", "Respawn time", "").help("It overrides the world's line. 0 is never."),
    number("As a pickup", "mesh_scale", "Model scale", "1"),
    number(UNREAD, "value", "Value", "").ignored(),
    Field::new("preview_color", "Preview colour", COLOR).group(UNREAD).ignored(),
];

#[rustfmt::skip]
pub(super) const PLAYER: &[Field] = &[
    number("At the start", "health", "Health", "100").help("Every world load sets it to 100."),
    number("At the start", "max_health", "Max health", "100"),
    number("At the start", "mana", "Mana", "0"),
    number("At the start", "max_mana", "Max mana", "100"),
    number("At the start", "psychic_energy", "Psychic energy", "0"),
    number("At the start", "max_psychic_energy", "Max psychic", "100"),
    number("At the start", "level", "Level", "1"),
    number("At the start", "xp", "Experience", "0"),
    number("At the start", "xp_to_next", "Next level at", "100"),
    Field::new("starting_weapon", "Weapon", def(DefType::Weapon)).group("At the start").when_missing(&rules::UNKNOWN_DEF),
    number("Looks", "model_height", "Model height", "").help("Below 0, the model keeps its own size."),
    sound("jump_sound", "Jump").quotable(), level("jump_volume", "Jump volume"),
    sound("land_sound", "Land").quotable(), level("land_volume", "Land volume"),
    sound("walk_sound", "Walk").quotable(), level("walk_volume", "Walk volume"),
    sound("run_sound", "Run").quotable(), level("run_volume", "Run volume"),
    sound("hurt_sound", "Hurt").quotable(), level("hurt_volume", "Hurt volume"),
    sound("death_sound", "Death").quotable(), level("death_volume", "Death volume"),
];

#[rustfmt::skip]
pub(super) const LIGHT: &[Field] = &[
    Field::new("effect", "Effect", ValueKind::Numbered(&["none", "watery", "torch", "fire", "lamp"]))
        .help("Like Flare and Corona, it counts only if the light's line has no such key."),
    switch("", "flare", "Flare"),
    switch("", "corona", "Corona"),
    secs("", "period", "Period", "").help("At 0 or less the light is steady."),
    switch("", "is_static", "Static").help("It stops the flicker."),
    number("", "inner_cone", "Inner cone", "").help("The cosine of half its angle. It overrides the line's."),
    number("", "outer_cone", "Outer cone", "").help("The cosine of half its angle. It overrides the line's."),
    switch(UNREAD, "cast_shadow", "Shadows").ignored(),
];

#[rustfmt::skip]
pub(super) const ZONE: &[Field] = &[
    number("Sky", "fov", "Field of view", "").unit("°"),
    Field::new("scroll_speed", "Scroll speed", XYZ).group("Sky"),
];

#[rustfmt::skip]
pub(super) const GAME_UI: &[Field] = &[
    Field::text("slot_rects", "Slots").quotable().help("x,y,w,h in the texture's pixels for each slot, with commas and no spaces."),
    number("", "hud_width_pct", "Width", "0.42").help("A share of the screen: above 0, and at most 1."),
    number("", "hud_bottom_margin", "Bottom margin", "18"),
    number("", "icon_inset", "Icon inset", "16"),
    Field::toggle("show_slot_numbers", "Slot numbers", true),
    Field::toggle("show_slot_name", "Slot name", true),
];

#[rustfmt::skip]
pub(super) const GAME_TYPE: &[Field] = &[
    whole("Score", "kill_score", "For a kill"),
    whole("Score", "suicide_penalty", "Suicide penalty"),
    whole("Score", "flag_capture_score", "For a flag"),
    whole("Score", "objective_score", "For an objective"),
    whole("Limits", "score_limit", "Score limit"),
    switch("Limits", "score_limit_enabled", "Limits the score"),
    number("Limits", "time_limit_minutes", "Time limit", "").unit("min"),
    switch("Limits", "time_limit_enabled", "Limits the time"),
    whole("Rules", "team_count", "Teams"),
    switch("Rules", "friendly_fire", "Friendly fire"),
    switch("Rules", "respawn_enabled", "Respawning"),
    secs("Rules", "respawn_time", "Respawn time", ""),
    Field::new("allowed_weapons", "Weapons", ValueKind::List(&def(DefType::Weapon))).group("Rules").may_be_missing(),
    Field::new("allowed_spawn_pawns", "NPC types", ValueKind::List(&ValueKind::Reference(NameKind::Npc))).group("Rules").may_be_missing(),
];
