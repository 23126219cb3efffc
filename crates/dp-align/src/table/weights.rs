//! What each edit costs.

/// Costs that may depend on the symbols. Each must be finite and not negative.
pub trait Weights<T> {
    /// Dropping a source symbol.
    fn delete(&self, symbol: &T) -> f64;

    /// Adding a target symbol.
    fn insert(&self, symbol: &T) -> f64;

    /// Replacing a symbol with a different one.
    fn substitute(&self, from: &T, to: &T) -> f64;

    /// Exchanging two different symbols, given in the source's order.
    fn transpose(&self, first: &T, second: &T) -> f64;

    /// Leaving a symbol as it is. That is free, unless costs are `-log p`.
    fn keep(&self, _symbol: &T) -> f64 {
        0.0
    }

    /// The costs, if they are the same for every symbol. Saying so allows much faster methods.
    fn uniform(&self) -> Option<Uniform> {
        None
    }
}

/// The same costs for every symbol.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Uniform {
    /// A deletion or an insertion.
    pub gap: f64,
    /// A substitution.
    pub substitution: f64,
    /// A transposition, where those are allowed.
    pub transposition: f64,
}

impl Uniform {
    /// Every edit costs 1.
    pub const UNIT: Self = Self { gap: 1.0, substitution: 1.0, transposition: 1.0 };
}

impl<T> Weights<T> for Uniform {
    fn delete(&self, _: &T) -> f64 {
        self.gap
    }

    fn insert(&self, _: &T) -> f64 {
        self.gap
    }

    fn substitute(&self, _: &T, _: &T) -> f64 {
        self.substitution
    }

    fn transpose(&self, _: &T, _: &T) -> f64 {
        self.transposition
    }

    fn uniform(&self) -> Option<Uniform> {
        Some(*self)
    }
}
