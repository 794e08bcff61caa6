//! What something costs to draw, against what it may cost.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Meter {
    /// The key in JSON.
    pub name: &'static str,
    #[serde(skip)]
    pub label: &'static str,
    pub value: u64,
    pub limit: u64,
}

impl Meter {
    pub fn is_over(&self) -> bool {
        self.value > self.limit
    }
}
