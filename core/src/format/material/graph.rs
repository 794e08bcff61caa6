//! What is wrong between a material's nodes: a repeated id, an unknown one, or a cycle.

use std::collections::HashMap;
use std::slice;

use super::reading::{MAX_ERRORS, error, shown};
use super::{Node, Operation, SurfaceMaterial, Word};
use crate::schema::Problem;

impl Node {
    fn inputs(&self) -> &[Word] {
        match &self.operation {
            Operation::Texture(_) | Operation::Constant(_) => &[],
            Operation::Multiply(factors) => factors,
            Operation::Normal { source, .. } => slice::from_ref(source),
        }
    }
}

impl SurfaceMaterial {
    pub(super) fn check_graph(&mut self) {
        for problem in self.graph_errors() {
            self.reject(problem);
        }
    }

    fn graph_errors(&self) -> Vec<Problem> {
        let mut errors = Vec::new();
        let mut index_of = HashMap::new();
        for (index, Node { id, .. }) in self.nodes.iter().enumerate() {
            if index_of.insert(id.text.as_str(), index).is_some() && errors.len() < MAX_ERRORS {
                let message = format!("there is already a node `{}`", shown(id));
                errors.push(error(id, message));
            }
        }

        let of_gates = self.outputs.iter().flatten().map(|output| &output.source);
        for id in self.nodes.iter().flat_map(Node::inputs).chain(of_gates) {
            if !index_of.contains_key(id.text.as_str()) && errors.len() < MAX_ERRORS {
                errors.push(error(id, format!("there is no node `{}`", shown(id))));
            }
        }

        if errors.is_empty()
            && let Some(Node { id, .. }) = node_in_a_cycle(&self.nodes, &index_of)
        {
            let message = format!("the node `{}` is made from itself", shown(id));
            errors.push(error(id, message));
        }
        errors
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    /// Its inputs are being visited.
    Open,
    Done,
}

/// Searches depth first with a stack of its own, since a chain of nodes may be of any length.
fn node_in_a_cycle<'a>(nodes: &'a [Node], index_of: &HashMap<&str, usize>) -> Option<&'a Node> {
    let mut visits = vec![Visit::NotYet; nodes.len()];
    for start in 0..nodes.len() {
        let mut path = vec![(start, nodes[start].inputs().iter())];
        while let Some((node, inputs)) = path.last_mut() {
            visits[*node] = Visit::Open;
            let Some(input) = inputs.next() else {
                visits[*node] = Visit::Done;
                path.pop();
                continue;
            };
            let input = *index_of.get(input.text.as_str())?;
            match visits[input] {
                Visit::NotYet => path.push((input, nodes[input].inputs().iter())),
                Visit::Open => return Some(&nodes[input]),
                Visit::Done => {}
            }
        }
    }
    None
}
