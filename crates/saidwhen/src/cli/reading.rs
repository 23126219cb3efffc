//! The options of every command that reads text.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use transcript::{Document, Encoding, Listener, Part, Reader, is_standard_stream};

use super::console::{note, warn};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reading")]
#[group(skip)]
pub(super) struct Args {
    /// The encoding of text that is not Unicode, such as windows-1252
    #[arg(long, global = true, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// The column of a table or manifest that holds the words [default: by its name]
    #[arg(long, global = true, value_name = "NAME")]
    column: Option<String>,
    /// The tiers of a TextGrid or EAF file that hold speech [default: by their names and contents]
    #[arg(long, global = true, value_name = "NAME,…", value_delimiter = ',')]
    tiers: Vec<String>,
}

impl Args {
    /// One that passes on warnings, and says once which columns or tiers it chose.
    pub fn reader(self) -> Reader {
        let mut reader = Reader::default();
        (reader.encoding, reader.selection.column, reader.selection.tiers) =
            (self.encoding, self.column, self.tiers);
        let said = Mutex::new(HashSet::new());
        let is_new = move |line: &String| {
            said.lock().unwrap_or_else(PoisonError::into_inner).insert(line.clone())
        };
        reader.listener = Some(Listener::new(move |path: &Path, document: &Document| {
            let warnings =
                document.warnings().iter().map(|it| it.clone().in_file(path).to_string());
            warnings.filter(&is_new).for_each(warn);
            let part = document.part();
            let had_choice = !matches!(part, Part::All)
                && !matches!(part, Part::Column { others, .. } if others.is_empty());
            if had_choice && is_new(&part.to_string()) {
                note(format_args!("{}: read the {part}", path.display()));
            }
        }));
        reader
    }
}

pub(super) fn refuse_two_streams<'a>(
    inputs: impl IntoIterator<Item = &'a std::path::PathBuf>,
) -> anyhow::Result<()> {
    let streams = inputs
        .into_iter()
        .filter(|path| is_standard_stream(path) || *path == Path::new("/dev/stdin"));
    anyhow::ensure!(streams.count() < 2, "only one input can be standard input");
    Ok(())
}
