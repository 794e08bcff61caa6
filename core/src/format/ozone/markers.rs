//! The comments that open and close a group.

use bstr::ByteSlice;
use glam::Vec3;

use crate::base::Refusal;
use crate::base::number::{joined, shortest};
use crate::refuse;

const OPENING: &str = "# @group";
pub(crate) const CLOSING: &str = "# @end";
const TIE: &str = " @prefab=\"";
const MAX_NAME_CHARS: usize = 80;

/// What ties a group to a prefab, and where the prefab's origin is.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub prefab: String,
    pub at: Vec3,
    pub turn_degrees: f32,
}

impl Instance {
    /// `text` is what follows [`TIE`].
    fn read(text: &str) -> Option<Self> {
        let (prefab, rest) = text.split_once('"')?;
        let number = |text: &str| text.parse().ok().filter(|it: &f32| it.is_finite());
        let mut words = rest.split_whitespace();
        let at = words.next()?.strip_prefix("at=")?.split(',');
        let at: [f32; 3] = at
            .map(number)
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()?;
        let turn_degrees = number(words.next()?.strip_prefix("turn=")?)?;
        words.next().is_none().then(|| Self {
            prefab: prefab.to_owned(),
            at: at.into(),
            turn_degrees,
        })
    }
}

/// A group's first line.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    /// As it is written, which need not be UTF-8.
    name: Vec<u8>,
    pub instance: Option<Instance>,
}

impl Opening {
    pub fn named(name: &str) -> Result<Self, Refusal> {
        let name = name.trim();
        if name.is_empty() {
            refuse!("a group needs a name");
        } else if name.chars().count() > MAX_NAME_CHARS {
            refuse!("a group's name can have at most {MAX_NAME_CHARS} characters");
        } else if name.contains(char::is_control) {
            refuse!("a group's name must be one line of text");
        } else if name.contains("@prefab") {
            refuse!("a group's name cannot hold `@prefab`, which ties a group to a prefab");
        }
        Ok(Self {
            name: name.into(),
            instance: None,
        })
    }

    pub fn name(&self) -> std::borrow::Cow<'_, str> {
        self.name.to_str_lossy()
    }

    pub(crate) fn tied(&self, instance: Option<Instance>) -> Self {
        Self {
            name: self.name.clone(),
            instance,
        }
    }

    pub(crate) fn line(&self) -> Vec<u8> {
        let tie = self.instance.as_ref().map(|it| {
            let at = joined(&it.at.to_array());
            let turn = shortest(it.turn_degrees);
            format!("{TIE}{}\" at={at} turn={turn}", it.prefab)
        });
        let tie = tie.unwrap_or_default();
        [OPENING.as_bytes(), b" ", &self.name, tie.as_bytes()].concat()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Marker {
    Open(Opening),
    End,
}

impl Marker {
    pub fn read(line: &[u8]) -> Option<Self> {
        let after = |keyword: &str| {
            let rest = line.strip_prefix(keyword.as_bytes())?;
            rest.first()
                .is_none_or(u8::is_ascii_whitespace)
                .then_some(rest)
        };
        if after(CLOSING).is_some() {
            return Some(Self::End);
        }

        // A tie that cannot be read stays part of the name, so that it is not lost.
        let rest = after(OPENING)?;
        let tied = rest
            .split_once_str(TIE)
            .and_then(|(name, tie)| Some((name, Some(Instance::read(tie.to_str().ok()?)?))));
        let (name, instance) = tied.unwrap_or((rest, None));
        Some(Self::Open(Opening {
            name: name.trim_ascii().into(),
            instance,
        }))
    }

    pub fn line(&self) -> Vec<u8> {
        match self {
            Self::Open(opening) => opening.line(),
            Self::End => CLOSING.into(),
        }
    }
}
