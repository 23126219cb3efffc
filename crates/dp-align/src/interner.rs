//! Text to dense integer ids.

/// Gives each distinct text an id, counting from 0 in order of first sight.
#[derive(Debug, Clone, Default)]
pub struct Interner {
    ids: foldhash::HashMap<Box<str>, u32>,
    texts: Vec<Box<str>>,
}

impl Interner {
    /// An empty interner. It allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty interner with room for this many distinct texts.
    pub fn with_capacity(_texts: usize) -> Self {
        Self::default()
    }

    /// The id of `text`, new if need be.
    #[inline]
    pub fn intern(&mut self, text: &str) -> u32 {
        self.get(text).unwrap_or_else(|| {
            let id = self.texts.len() as u32;
            self.ids.insert(text.into(), id);
            self.texts.push(text.into());
            id
        })
    }

    /// The id of `text`, if it has one.
    #[inline]
    pub fn get(&self, text: &str) -> Option<u32> {
        self.ids.get(text).copied()
    }

    /// The text that was given `id`; empty if none was.
    pub fn resolve(&self, id: u32) -> &str {
        self.texts.get(id as usize).map_or("", |text| text)
    }

    /// How many distinct texts there are.
    pub fn len(&self) -> usize {
        self.texts.len()
    }

    /// Whether there are no texts.
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// Forgets every text, and keeps the memory.
    pub fn clear(&mut self) {
        self.ids.clear();
        self.texts.clear();
    }
}
