//! The hash by which the game tells whether a material was changed after it was baked.

use super::{Node, Operation, SurfaceMaterial};
use crate::base::FilePath;

/// The game's own. It is FNV's usual offset with the last digit missing, so no library has it.
const OFFSET: u64 = 1_469_598_103_934_665_603;
const PRIME: u64 = 1_099_511_628_211;

impl SurfaceMaterial {
    /// Whether it has a hash, and that is the graph's as it stands. `path` is its file's.
    pub(crate) fn has_current_hash(&self, path: &FilePath) -> bool {
        let Some(written) = &self.hash else {
            return false;
        };
        // Whether the game hashes the file's stem in place of a missing name is not known, so both pass.
        let written_name = self.name.as_ref().map_or("", |name| &name.text);
        [self.name(path), written_name]
            .into_iter()
            .any(|name| self.hash_as(name) == written.text)
    }

    /// The hash of the graph as it stands, for a material of this name.
    pub(crate) fn hash_as(&self, name: &str) -> String {
        let [width, height] = self.size;
        let mut text = format!("v{}|{name}|{width}x{height}", self.version);
        for node in &self.nodes {
            text += &describe(node);
        }
        for (gate, output) in self.outputs.iter().enumerate() {
            text += &format!("|o:{gate}:");
            if let Some(output) = output {
                text += &output.source.text;
                text.extend(output.channel.iter().flat_map(|&channel| ['.', channel]));
            }
        }

        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
        format!("{:016x}", text.bytes().fold(OFFSET, mix))
    }
}

fn describe(node: &Node) -> String {
    let mut color = [1.0; 4];
    let mut normal_strength = 1.0;
    let type_and_inputs = match &node.operation {
        Operation::Texture(path) => format!("0:{}:::", path.text),
        Operation::Constant(constant) => {
            color = *constant;
            "1::::".to_owned()
        }
        Operation::Multiply([a, b]) => format!("2::{}:{}:", a.text, b.text),
        Operation::Normal { source, strength } => {
            normal_strength = *strength;
            format!("3::::{}", source.text)
        }
    };
    let color = color.map(general).join(",");
    let strength = general(normal_strength);
    format!("|n:{}:{type_and_inputs}:{color}:{strength}", node.id.text)
}

/// As C's `%g` prints it: six significant digits, and an exponent only for what is very large or small.
fn general(value: f32) -> String {
    let scientific = format!("{value:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase();
    };
    let without_zeros = |number: &str| {
        if number.contains('.') {
            number
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned()
        } else {
            number.to_owned()
        }
    };

    let exponent: i32 = exponent.parse().unwrap_or(0);
    if (-4..6).contains(&exponent) {
        let decimals = (5 - exponent) as usize;
        without_zeros(&format!("{value:.decimals$}"))
    } else {
        format!("{}e{exponent:+03}", without_zeros(digits))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_spelled_as_printf_spells_them() {
        for (value, text) in [
            (0.0, "0"),
            (100.0, "100"),
            (0.123_456_79, "0.123457"),
            (0.0001, "0.0001"),
            (-0.000_025, "-2.5e-05"),
            (100_000.0, "100000"),
            (999_999.9, "1e+06"),
            (f32::INFINITY, "inf"),
        ] {
            assert_eq!(super::general(value), text);
        }
    }
}
