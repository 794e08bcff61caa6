//! Why an edit was not made.

/// The reason, in words for the person who asked. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Returns early with a [`Refusal`].
#[macro_export]
macro_rules! refuse {
    ($($reason:tt)*) => {
        return Err($crate::Refusal(format!($($reason)*)))
    };
}
