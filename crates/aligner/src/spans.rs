//! Stretches of a recording, to ask about.

use model::Millis;

/// In order, both by their starts and by their ends.
#[derive(Debug, Default)]
pub(crate) struct Spans(pub Vec<Millis>);

impl Spans {
    pub fn touches(&self, span: Millis) -> bool {
        let next = self.0.partition_point(|it| it.end <= span.start);
        self.0.get(next).is_some_and(|it| it.start < span.end)
    }
}
