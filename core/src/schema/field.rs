//! The vocabulary of schemas: what one key holds, in any format.

use std::borrow::Cow;

use super::{NameKind, Rule, rules};
use crate::base::{Refusal, number};
use crate::refuse;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Number,
    Integer,
    Toggle,
    /// Numbers, one for each of these labels.
    Vector(&'static [&'static str]),
    /// Red, green and blue, from 0 to this value.
    Color(f32),
    Text,
    /// The path of an asset with one of these extensions.
    Asset(&'static [&'static str]),
    Choice(&'static [&'static str]),
    /// A choice that is stored as its place in the list.
    Numbered(&'static [&'static str]),
    /// An integer made of these named bits.
    Bits(&'static [(i32, &'static str)]),
    Reference(NameKind),
    /// Values of one kind, separated by commas.
    List(&'static ValueKind),
    /// The name of a clip in the model or the clip file that stands beside it.
    Clip,
}

pub(crate) const XYZ: ValueKind = ValueKind::Vector(&["X", "Y", "Z"]);
pub(crate) const IMAGE: ValueKind =
    ValueKind::Asset(&[".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif"]);
pub(crate) const MODEL: ValueKind = ValueKind::Asset(&[".glb", ".gltf", ".obj"]);
/// A monster reaches the game as an export, so its own model may be one that the game cannot load.
pub(crate) const ANY_MODEL: ValueKind = ValueKind::Asset(&[".glb", ".gltf", ".obj", ".fbx"]);
pub(crate) const SOUND: ValueKind = ValueKind::Asset(&[".wav", ".mp3", ".ogg"]);
pub(crate) const CLIP_FILE: ValueKind = ValueKind::Asset(&[".ozanim"]);

/// One key of a schema.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub key: &'static str,
    pub label: &'static str,
    pub kind: ValueKind,
    /// What applies when the key is not written.
    pub default: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    /// The heading that the inspector shows it under.
    pub group: &'static str,
    /// The engine reads nothing from it.
    pub ignored: bool,
    /// It cannot be left out.
    pub required: bool,
    /// As a stat, it may be written in quotes: the game removes them.
    pub is_quotable: bool,
    /// What is reported when a name in it leads nowhere.
    pub when_missing: Option<&'static Rule>,
}

impl Field {
    /// A key that no schema knows.
    pub(crate) const PLAIN: Self = Self::new("", "", ValueKind::Text).group("Other keys");

    pub(crate) const fn new(key: &'static str, label: &'static str, kind: ValueKind) -> Self {
        Self {
            key,
            label,
            kind,
            default: "",
            unit: "",
            help: "",
            group: "",
            ignored: false,
            required: false,
            is_quotable: false,
            when_missing: kind.usual_rule(),
        }
    }

    pub(crate) const fn number(
        key: &'static str,
        label: &'static str,
        default: &'static str,
    ) -> Self {
        Self::new(key, label, ValueKind::Number).or(default)
    }

    pub(crate) const fn integer(
        key: &'static str,
        label: &'static str,
        default: &'static str,
    ) -> Self {
        Self::new(key, label, ValueKind::Integer).or(default)
    }

    pub(crate) const fn toggle(key: &'static str, label: &'static str, default: bool) -> Self {
        Self::new(key, label, ValueKind::Toggle).or(if default { "true" } else { "false" })
    }

    pub(crate) const fn text(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueKind::Text)
    }

    pub(crate) const fn clip(key: &'static str, label: &'static str) -> Self {
        Self::new(key, label, ValueKind::Clip)
    }

    pub(crate) const fn reference(key: &'static str, label: &'static str, kind: NameKind) -> Self {
        Self::new(key, label, ValueKind::Reference(kind))
    }

    pub(crate) const fn or(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    pub(crate) const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(crate) const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(crate) const fn group(self, group: &'static str) -> Self {
        Self { group, ..self }
    }

    pub(crate) const fn ignored(self) -> Self {
        Self {
            ignored: true,
            ..self
        }
    }

    /// Whether it names a def that need not exist.
    pub fn is_optional_name(&self) -> bool {
        matches!(self.kind, ValueKind::Reference(NameKind::Def(_))) && self.when_missing.is_none()
    }

    pub(crate) const fn when_missing(self, rule: &'static Rule) -> Self {
        Self {
            when_missing: Some(rule),
            ..self
        }
    }

    /// For a name that the game can do without, or that a check of its own looks after.
    pub(crate) const fn may_be_missing(self) -> Self {
        Self {
            when_missing: None,
            ..self
        }
    }

    pub(crate) const fn quotable(self) -> Self {
        Self {
            is_quotable: true,
            ..self
        }
    }

    pub(crate) const fn required(self) -> Self {
        Self {
            required: true,
            ..self
        }
    }
}

/// A value of some [`ValueKind`], apart from how any format spells it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Numbers(Vec<f64>),
    Toggle(bool),
    Text(String),
    List(Vec<String>),
}

impl ValueKind {
    /// The rule for a name that leads nowhere, unless its field says otherwise.
    const fn usual_rule(self) -> Option<&'static Rule> {
        match self {
            Self::Reference(kind) | Self::List(&Self::Reference(kind)) => kind.usual_rule(),
            _ => None,
        }
    }

    pub fn is_sound(self) -> bool {
        self == SOUND
    }

    /// How many numbers a value holds; 0 if it is not made of numbers.
    pub const fn width(self) -> usize {
        match self {
            Self::Number | Self::Integer | Self::Numbered(_) | Self::Bits(_) => 1,
            Self::Vector(labels) => labels.len(),
            Self::Color(_) => 3,
            _ => 0,
        }
    }

    /// Reads what a person typed, in the inspector or on the command line.
    pub(crate) fn parse(self, text: &str) -> Result<Value, Refusal> {
        if text.contains(char::is_control) {
            refuse!("a value cannot hold a line break, tab or other control character");
        }
        Ok(match self {
            Self::Number => Value::Numbers(vec![number::typed(text)?]),
            Self::Numbered(names)
                if let Some(index) = names.iter().position(|name| *name == text) =>
            {
                Value::Numbers(vec![index as f64])
            }
            Self::Integer | Self::Numbered(_) | Self::Bits(_) => match text.trim().parse::<i32>() {
                Ok(value) => Value::Numbers(vec![value.into()]),
                Err(_) => refuse!("`{text}` is not a whole number in range"),
            },
            Self::Vector(_) | Self::Color(_) => {
                Value::Numbers(number::typed_list(text, self.width())?)
            }
            Self::Toggle => match text.trim().to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Value::Toggle(true),
                "false" | "0" | "no" | "off" => Value::Toggle(false),
                _ => refuse!("`{text}` should be true or false"),
            },
            Self::List(_) => Value::List(list_items(text).map(str::to_owned).collect()),
            Self::Text | Self::Clip | Self::Asset(_) | Self::Choice(_) | Self::Reference(_) => {
                Value::Text(text.to_owned())
            }
        })
    }

    /// Spells numbers of this kind, separated by `separator`.
    pub(crate) fn spell(self, numbers: &[f64], separator: &str) -> String {
        let spell = |&value: &f64| match self {
            Self::Integer | Self::Numbered(_) | Self::Bits(_) => value.to_string(),
            _ => number::shortest(value as f32),
        };
        numbers
            .iter()
            .map(spell)
            .collect::<Vec<_>>()
            .join(separator)
    }
}

impl NameKind {
    const fn usual_rule(self) -> Option<&'static Rule> {
        match self {
            Self::Def(_) => Some(&rules::MISSING_DEF),
            Self::World => Some(&rules::MISSING_WORLD),
            Self::Npc => Some(&rules::UNKNOWN_NPC),
            Self::SurfaceMaterial => Some(&rules::MISSING_MATERIAL),
            // Whether the game finds one of these takes more than the index to tell.
            Self::Pickup | Self::ObjectiveTarget | Self::PathNode | Self::Asset => None,
            // A flag has checks of its own, since no file defines it.
            Self::WorldFlag => None,
            // A monster checks its own names as it is read.
            Self::Monster | Self::Joint | Self::Socket | Self::Material | Self::Attack => None,
        }
    }
}

/// The items of a comma-separated list; empty ones are dropped, as the engine drops them.
pub fn list_items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').filter(|item| !item.is_empty())
}

/// A key of one target, with its value as the inspector shows it and `set` takes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub key: String,
    pub field: Field,
    /// `None` when the key is not written, so that the field's default applies.
    pub value: Option<String>,
    /// The field's default, unless other values of the target decide it.
    pub default: Cow<'static, str>,
}

impl Property {
    pub(crate) fn new(field: Field, value: Option<String>) -> Self {
        Self {
            key: field.key.to_owned(),
            field,
            value,
            default: field.default.into(),
        }
    }

    pub fn label(&self) -> &str {
        if self.field.label.is_empty() {
            &self.key
        } else {
            self.field.label
        }
    }

    /// The value that applies, written or not.
    pub fn effective(&self) -> &str {
        self.value.as_deref().unwrap_or(&self.default)
    }
}
