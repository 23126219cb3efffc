//! Pairing the lines of two trn files.

use foldhash::HashMap;
use transcript::Malformed;
use transcript::nist::trn::{self, Record};

use super::input::{Error, IdStyle, Options, Source};
use super::system::Pairs;

/// The hypothesis decides which lines are scored, and in what order.
pub(super) fn pair(
    pairs: &mut Pairs,
    reference: &Source,
    hypothesis: &Source,
) -> Result<(), Error> {
    let Options { rules, ids, .. } = pairs.options;
    let repeated = |Record { line, id, .. }, earlier: usize| {
        Malformed::at(line, format_args!("the id ({id}) is also on line {earlier}"))
    };
    // Each reference, and the line of its hypothesis.
    let mut references: HashMap<String, (Record<'_>, Option<usize>)> = HashMap::default();
    for record in trn::records(&reference.text) {
        let record = record.map_err(|fault| reference.fault(fault))?;
        if let Some((earlier, _)) = references.insert(rules.case.fold(record.id), (record, None)) {
            return Err(reference.fault(repeated(record, earlier.line)));
        }
    }
    let mut nameless = None;
    for heard in trn::records(&hypothesis.text) {
        let heard = heard.map_err(|fault| hypothesis.fault(fault))?;
        let id = rules.case.fold(heard.id);
        let Some((said, partner)) = references.get_mut(&id) else {
            let cause = format!("the id ({}) is not in {}", heard.id, reference.path.display());
            return Err(hypothesis.fault(Malformed::at(heard.line, cause)));
        };
        if let Some(earlier) = partner.replace(heard.line) {
            return Err(hypothesis.fault(repeated(heard, earlier)));
        }
        let words = (
            reference.tokens(&mut pairs.lexicon, said.line, said.text)?,
            hypothesis.tokens(&mut pairs.lexicon, heard.line, heard.text)?,
        );
        let speaker = speaker_of(&id, ids).unwrap_or_else(|| {
            nameless.get_or_insert(heard.id);
            ""
        });
        pairs.push(speaker, |_| id.clone(), None, words);
    }
    if let Some(id) = nameless {
        pairs.warnings.push(format!(
            "ids with no hyphen or underscore, such as ({id}), count under one unnamed speaker"
        ));
    }
    let unscored = references.values().filter(|(_, partner)| partner.is_none());
    if let Some((first, _)) = unscored.clone().min_by_key(|(record, _)| record.line) {
        pairs.warnings.push(format!(
            "{} lacks {} of the reference's {} ids, such as ({}); as in sclite, they are not scored",
            hypothesis.path.display(),
            unscored.count(),
            references.len(),
            first.id,
        ));
    }
    Ok(())
}

fn speaker_of(id: &str, style: IdStyle) -> Option<&str> {
    let end = match style {
        IdStyle::Separated => id.find('-').or_else(|| id.find('_'))?,
        IdStyle::Wsj => id.char_indices().nth(3).map_or(id.len(), |(end, _)| end),
    };
    Some(&id[..end])
}
