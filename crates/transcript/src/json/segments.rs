//! The layout that many programs share: objects with a text, and perhaps segments or words below.

use model::{Content, Language, Utterance};

use super::node::Node;
use super::records::{UNKNOWN, records, require_finished};
use crate::assemble::{from_rows, is_in_millis, millis_to_seconds};
use crate::columns::{self, Holds};
use crate::error::{Malformed, Setting};
use crate::selection::{Parsed, Part, Selection, Side};

pub(super) fn parse(text: &str, selection: &Selection) -> Result<Parsed, Malformed> {
    let records = records::<Node>(text)?;
    let nodes = || records.iter().map(|(_, node)| node);
    let keys = || nodes().flat_map(|node| &node.texts).map(|(key, _)| key.as_str());
    let is_prediction = |key: &str| columns::holds(key) == Some(Holds::Prediction);
    let is_manifest = !nodes().any(Node::has_lists);

    // A recogniser's own file has no columns to choose from.
    let mut selection = selection.clone();
    if let Some(wanted) = selection.column.clone()
        && !nodes().any(|node| node.best(&selection).next().is_some())
    {
        if is_manifest && !records.is_empty() {
            return Err(columns::missing(&wanted, records[0].1.texts.iter().map(|(key, _)| key)));
        }
        selection.column = None;
    }
    // A row's reference must not stand in for a prediction that it lacks.
    let wants_prediction = selection.side == Side::Prediction
        && selection.column.is_none()
        && keys().any(is_prediction);
    let may_lack_it =
        wants_prediction || (selection.column.is_some() && selection.side == Side::Prediction);
    let language = nodes().find_map(|node| node.language.clone()).map(Language::new);

    let (mut rows, mut part, is_alone) =
        (Vec::with_capacity(records.len()), Part::All, records.len() == 1);
    for (start, mut node) in records {
        let fault = |cause: &str| Malformed::at_byte(text, start, cause);
        let mut best = node
            .best(&selection)
            .filter(|&at| !wants_prediction || is_prediction(&node.texts[at].0));
        let chosen = best.next();
        if let Some((first, rival)) = chosen.and_then(|first| {
            Some((first, best.find(|&at| node.texts[at].1 != node.texts[first].1)?))
        }) {
            let line = fault("").line.unwrap_or(1);
            return Err(columns::tie(line, &node.texts[first].0, &node.texts[rival].0));
        }
        drop(best);
        // Its lists time the prediction, and not another of its texts.
        if chosen.is_some() && node.has_lists() && chosen != node.best(&Selection::default()).next()
        {
            (node.segments, node.words) = (None, None);
        }
        if let (Part::All, Some(at), false) = (&part, chosen, node.has_lists()) {
            let mut others: Vec<_> = node.texts.iter().map(|(key, _)| key.clone()).collect();
            part = Part::Column { name: others.remove(at), others };
        }
        let said = chosen.and_then(|at| node.texts[at].1.take());
        let is_empty = said.as_deref().is_none_or(str::is_empty)
            && node.segments.as_ref().is_none_or(Vec::is_empty)
            && node.words.as_ref().is_none_or(Vec::is_empty);
        if is_empty {
            require_finished(node.status.as_deref(), node.error.as_deref())
                .map_err(|why| fault(&why))?;
        }
        if chosen.is_none() && !node.has_lists() && (!may_lack_it || node.texts.is_empty()) {
            let fault = fault(UNKNOWN);
            return Err(if node.texts.is_empty() {
                fault
            } else {
                fault.settled_by(Setting::Column)
            });
        }
        node.read_into(said, &mut rows);
    }
    // A service's job number pairs with nothing in another file.
    if is_alone && rows.iter().any(|row| row.utterance.is_timed() && row.audio.is_none()) {
        rows.iter_mut().for_each(|row| row.utterance.id = None);
    }
    let mut transcript = from_rows(rows).with_language(language);
    transcript.utterances.iter_mut().for_each(trim);
    let has_words = |utterance: &Utterance| matches!(utterance.content, Content::Words(_));
    if transcript.utterances.iter().all(has_words) && is_in_millis(&transcript) {
        millis_to_seconds(&mut transcript);
    }
    Ok(Parsed { part, ..transcript.into() })
}

fn trim(utterance: &mut Utterance) {
    if let Content::Text(text) = &mut utterance.content
        && text.trim().len() < text.len()
    {
        *text = text.trim().to_owned();
    }
}
