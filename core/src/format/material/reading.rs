//! Reads a material line by line. The game stops at the first error; we go on, to name the others too.

use super::{GATES, Node, Operation, Output, SurfaceMaterial, Word, tokens};
use crate::base::{number, text};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

const DEFAULT_SIDE: i32 = 256;
const MAX_SIDE: i32 = 4096;
/// Any one rejects the file, so there is no use in listing thousands.
pub(super) const MAX_ERRORS: usize = 20;

pub(super) fn error(word: &Word, message: String) -> Problem {
    Problem::new(&rules::BAD_MATERIAL, word.span.clone(), message)
}

pub(super) fn shown(word: &Word) -> String {
    excerpt(word.text.as_bytes())
}

/// The first `COUNT` of `words`. `usage` is how the line should read.
fn take<'a, const COUNT: usize>(
    keyword: &Word,
    words: &'a [Word],
    usage: &str,
) -> Result<&'a [Word; COUNT], Problem> {
    let too_few = || error(keyword, format!("the line is too short; write `{usage}`"));
    words.first_chunk().ok_or_else(too_few)
}

fn float(word: &Word) -> Result<f32, Problem> {
    match number::float_prefix(word.text.as_bytes()) {
        Some((value, _)) => Ok(value),
        None => Err(error(word, format!("`{}` is not a number", shown(word)))),
    }
}

fn integer(word: &Word) -> Result<i32, Problem> {
    match number::integer_prefix(word.text.as_bytes()) {
        Some((value, _)) => Ok(value),
        None => {
            let message = format!("`{}` is not a whole number", shown(word));
            Err(error(word, message))
        }
    }
}

impl SurfaceMaterial {
    pub(crate) fn read(text: &[u8]) -> Self {
        let mut material = Self {
            version: 1,
            name: None,
            nodes: Vec::new(),
            outputs: Default::default(),
            size: [DEFAULT_SIDE; 2],
            hash: None,
            baked: Default::default(),
            problems: Vec::new(),
            is_rejected: false,
        };

        let mut first_keyword = None;
        for line in text::lines(text) {
            let words = tokens::of_line(text, line);
            let Some((keyword, rest)) = words.split_first() else {
                continue;
            };
            first_keyword.get_or_insert_with(|| keyword.clone());
            if let Err(problem) = material.read_line(keyword, rest) {
                material.reject(problem);
            }
        }
        material.check_header(first_keyword);
        // A line that failed leaves a gap in the graph, which would only be reported again.
        if !material.is_rejected {
            material.check_graph();
        }

        if text::body_start(text) > 0 {
            let message =
                "a byte order mark spoils the first line, so the game rejects the material";
            material.problems.push(Problem::byte_order_mark(message));
        }
        material
    }

    pub(super) fn reject(&mut self, problem: Problem) {
        self.is_rejected = true;
        if self.problems.len() < MAX_ERRORS {
            self.problems.push(problem);
        }
    }

    fn check_header(&mut self, first_keyword: Option<Word>) {
        if first_keyword.as_ref().is_some_and(|it| it.text == "ozmat") {
            return;
        }
        let span = first_keyword.map(|it| it.span).unwrap_or_default();
        let message = "a material must begin with `ozmat 1`";
        self.problems
            .insert(0, Problem::new(&rules::BAD_MATERIAL, span, message));
        self.is_rejected = true;
    }

    fn read_line(&mut self, keyword: &Word, words: &[Word]) -> Result<(), Problem> {
        match keyword.text.as_str() {
            "ozmat" => {
                let [version] = take(keyword, words, "ozmat 1")?;
                self.version = integer(version)?;
                if self.version < 1 {
                    return Err(error(version, "the version is 1 or more".to_owned()));
                }
            }
            "material" => {
                let [name] = take(keyword, words, "material NAME")?;
                self.name = Some(name.clone()).filter(|name| !name.text.is_empty());
            }
            "node" => {
                let [id, node_type] = take(keyword, words, "node ID TYPE ...")?;
                self.nodes.push(Node {
                    id: id.clone(),
                    operation: operation(node_type, &words[2..])?,
                });
            }
            "output" => {
                let [gate, source] = take(keyword, words, "output GATE NODE")?;
                self.set_output(gate, source)?;
            }
            "bake" => {
                let [width, height] = take(keyword, words, "bake WIDTH HEIGHT")?;
                let size = [integer(width)?, integer(height)?];
                self.size = size.map(|side| side.clamp(1, MAX_SIDE));
            }
            "pos" => {
                let [_, x, y] = take(keyword, words, "pos ID X Y")?;
                integer(x)?;
                integer(y)?;
            }
            "hash" => {
                let [hash] = take(keyword, words, "hash HEX")?;
                self.hash = Some(hash.clone());
            }
            "baked" => self.set_baked(keyword, words),
            _ => {
                let message = format!("no line of a material starts with `{}`", shown(keyword));
                return Err(error(keyword, message));
            }
        }
        Ok(())
    }

    fn set_output(&mut self, gate: &Word, source: &Word) -> Result<(), Problem> {
        let Some(index) = GATES.iter().position(|name| *name == gate.text) else {
            let message = format!("`{}` is none of {}", shown(gate), GATES.join(", "));
            return Err(error(gate, message));
        };
        if self.outputs[index].is_some() {
            return Err(error(gate, format!("`{}` is already set", gate.text)));
        }
        if !matches!(source.text.as_str(), "-" | "none") {
            self.outputs[index] = Some(output_of(source));
        }
        Ok(())
    }

    fn set_baked(&mut self, keyword: &Word, words: &[Word]) {
        if let Some(paths) = words.first_chunk::<3>() {
            let is_set = |path: &Word| path.text != "-" && !path.text.is_empty();
            self.baked = paths.clone().map(|path| Some(path).filter(is_set));
        } else if self.problems.len() < MAX_ERRORS {
            let message =
                "`baked` takes three paths, with `-` for none; the game ignores this line";
            let problem = Problem::new(&rules::IGNORED_WORD, keyword.span.clone(), message);
            self.problems.push(problem);
        }
    }
}

fn operation(node_type: &Word, words: &[Word]) -> Result<Operation, Problem> {
    match node_type.text.as_str() {
        "texture" => {
            let [path] = take(node_type, words, "node ID texture PATH")?;
            if path.text.is_empty() {
                return Err(error(node_type, "the texture's path is empty".to_owned()));
            }
            Ok(Operation::Texture(path.clone()))
        }
        "constant" => {
            // With three numbers the game reads past the end of the line, so nothing can be relied on.
            let [red, green, blue, alpha] = take(node_type, words, "node ID constant R G B A")?;
            let color = [float(red)?, float(green)?, float(blue)?, float(alpha)?];
            Ok(Operation::Constant(color))
        }
        "multiply" => {
            let factors = take(node_type, words, "node ID multiply A B")?;
            Ok(Operation::Multiply(factors.clone()))
        }
        "normal" => {
            let [source] = take(node_type, words, "node ID normal SOURCE STRENGTH")?;
            let written = words.get(1).map(float).transpose()?;
            Ok(Operation::Normal {
                source: source.clone(),
                strength: written.filter(|&strength| strength > 0.0).unwrap_or(1.0),
            })
        }
        _ => {
            let types = super::NODE_TYPES.join(", ");
            let message = format!("`{}` is none of {types}", shown(node_type));
            Err(error(node_type, message))
        }
    }
}

/// A suffix that names no channel is part of the id.
fn output_of(source: &Word) -> Output {
    let (id, suffix) = source.text.rsplit_once('.').unwrap_or_default();
    let channel = suffix
        .parse::<char>()
        .ok()
        .map(|it| it.to_ascii_lowercase());
    let channel = channel.filter(|&channel| "rgbal".contains(channel));
    let text = if channel.is_some() { id } else { &source.text };
    Output {
        source: Word {
            text: text.to_owned(),
            span: source.span.clone(),
        },
        channel,
    }
}
