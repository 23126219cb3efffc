//! Where a phrase occurs in a file, give or take a few edits, and when it was said.
//!
//! Plain text is streamed, in constant memory. Time is linear in the file.

mod coder;
mod query;
mod spoken;
mod window;

use std::path::Path;

use transcript::{Opened, Pieces};

pub use self::coder::Unit;
pub use self::query::{Error, Hit, MAX_PATTERN, Place, Query};
pub use spoken::in_transcript;
use window::Window;

/// The hits in a file of any format. Plain text is read as they are asked for.
pub fn in_file<'a>(
    path: &Path,
    query: &'a Query,
    reader: &transcript::Reader,
) -> Result<Hits<'a>, Error> {
    let (pieces, ready) = match reader.open(path)? {
        Opened::Text(pieces) => (Some(pieces), Vec::new()),
        Opened::Document(document) => (None, in_transcript(document.transcript(), query)),
    };
    Ok(Hits { pieces, window: Window::new(query), ready: ready.into_iter() })
}

/// What [`in_file`] returns. It ends after an error.
pub struct Hits<'a> {
    pieces: Option<Pieces>,
    window: Window<'a>,
    ready: std::vec::IntoIter<Hit>,
}

impl Iterator for Hits<'_> {
    type Item = Result<Hit, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let mut pieces = self.pieces.take()?;
            let mut hits = Vec::new();
            match pieces.next() {
                Some(Err(error)) => return Some(Err(error.into())),
                Some(Ok(piece)) => {
                    self.window.push(&piece, |hit, _| hits.push(hit));
                    self.pieces = Some(pieces);
                }
                None => self.window.finish("", |hit, _| hits.push(hit)),
            }
            self.ready = hits.into_iter();
        }
        self.ready.next().map(Ok)
    }
}
