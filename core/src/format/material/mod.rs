//! A material, `.ozmat`: a graph of image operations, and the pictures that were baked from it.
//! The game draws only those pictures.

mod graph;
mod hash;
mod reading;
mod tokens;

use crate::base::FilePath;
use crate::base::text::Span;
use crate::schema::{Problem, folders};

pub(crate) const KEYWORDS: [(&str, &str); 8] = [
    ("ozmat", "version"),
    ("material", "name"),
    ("node", "id, type, inputs"),
    ("output", "gate, node"),
    ("bake", "width, height"),
    ("pos", "node, x, y"),
    ("hash", "of the graph when it was baked"),
    ("baked", "diffuse, normal, emissive"),
];
pub(crate) const NODE_TYPES: [&str; 4] = ["texture", "constant", "multiply", "normal"];
pub(crate) const GATES: [&str; 4] = ["diffuse", "alpha", "normal", "emissive"];

/// A token's text, and where it stands without its quotes.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub id: Word,
    pub operation: Operation,
}

#[derive(Debug)]
pub(crate) enum Operation {
    Texture(Word),
    Constant([f32; 4]),
    Multiply([Word; 2]),
    Normal { source: Word, strength: f32 },
}

/// The node that feeds a gate.
#[derive(Debug)]
pub(crate) struct Output {
    pub source: Word,
    /// One of `rgbal`, if only that is taken.
    pub channel: Option<char>,
}

#[derive(Debug)]
pub struct SurfaceMaterial {
    version: i32,
    /// Of the last `material` line, unless that is empty.
    pub(crate) name: Option<Word>,
    pub(crate) nodes: Vec<Node>,
    /// In the order of [`GATES`].
    outputs: [Option<Output>; 4],
    size: [i32; 2],
    /// The graph's hash when it was baked.
    pub(crate) hash: Option<Word>,
    /// The diffuse, normal and emissive pictures.
    pub(crate) baked: [Option<Word>; 3],
    pub(crate) problems: Vec<Problem>,
    is_rejected: bool,
}

impl SurfaceMaterial {
    /// Whether the game refuses the whole file, as it does for any error.
    pub fn is_rejected(&self) -> bool {
        self.is_rejected
    }

    /// What `material=` calls it, when its file is at `path`.
    pub(crate) fn name<'a>(&'a self, path: &'a FilePath) -> &'a str {
        let file_name = path.file_name();
        let stem = file_name.rsplit_once('.').map_or(file_name, |it| it.0);
        self.name.as_ref().map_or(stem, |name| &name.text)
    }

    /// The paths of the diffuse, normal and emissive pictures, as they are written.
    pub fn baked_paths(&self) -> [Option<&str>; 3] {
        self.baked
            .each_ref()
            .map(|path| Some(&*path.as_ref()?.text))
    }

    /// What the game multiplies the normal picture's slopes by: the strength of the last `normal` node.
    pub fn normal_strength(&self) -> f32 {
        let strength_of = |node: &Node| match node.operation {
            Operation::Normal { strength, .. } => Some(strength),
            Operation::Texture(_) | Operation::Constant(_) | Operation::Multiply(_) => None,
        };
        self.nodes.iter().rev().find_map(strength_of).unwrap_or(1.0)
    }
}

impl FilePath {
    /// Whether the game looks for a material here.
    pub(crate) fn is_among_materials(&self) -> bool {
        self.folder() == folders::MATERIALS && self.as_str().ends_with(".ozmat")
    }
}
