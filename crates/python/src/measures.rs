//! jiwer's measures.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyString};
use saidwhen::score::jiwer::{self, Tokens};
use saidwhen::score::{Alignment, Counts, Error, Op};

use crate::errors::raised;
use crate::threads;

/// One pair of up to this many bytes takes a few milliseconds at worst.
const BRIEF_BYTES: usize = 1 << 14;

/// A sentence: a string, or the list of tokens that a transform made of it.
enum Sentence {
    Text(PyBackedStr),
    Tokens(Vec<String>),
}

/// The references and the hypotheses.
struct Sides {
    sentences: [Vec<Sentence>; 2],
    by_character: bool,
}

impl Sides {
    /// Only a side that `is_divided` may hold lists of tokens.
    fn new(
        sides: [&Bound<'_, PyAny>; 2],
        is_divided: [bool; 2],
        by_character: bool,
    ) -> PyResult<Self> {
        let side = |index: usize| {
            sentences(sides[index], is_divided[index]).map_err(|cause| {
                let name = ["reference", "hypothesis"][index];
                PyValueError::new_err(match is_divided[index] {
                    true => format!(
                        "the {name} transform must give a list of lists of strings ({cause})"
                    ),
                    false => format!("the {name} must be a string or a list of strings ({cause})"),
                })
            })
        };
        let mut sentences = [side(0)?, side(1)?];
        // For jiwer, an empty list is one empty sentence.
        for side in sentences.iter_mut().filter(|side| side.is_empty()) {
            side.push(Sentence::Tokens(Vec::new()));
        }
        Ok(Self { sentences, by_character })
    }

    fn tokens(&self) -> [Vec<Tokens<'_>>; 2] {
        self.sentences.each_ref().map(|side| {
            let tokens = side.iter().map(|sentence| match sentence {
                Sentence::Text(text) if self.by_character => Tokens::Characters(text),
                Sentence::Text(text) => Tokens::Words(text),
                Sentence::Tokens(tokens) => Tokens::Given(tokens),
            });
            tokens.collect()
        })
    }

    /// Hands the sides back too, so that their strings are released under the interpreter's lock.
    fn measure<T: Send + 'static>(
        self,
        py: Python<'_>,
        measure: fn(&[Tokens<'_>], &[Tokens<'_>]) -> Result<T, Error>,
    ) -> PyResult<(T, Self)> {
        let is_brief = self.sentences.iter().all(|side| match &side[..] {
            [Sentence::Text(text)] => text.len() < BRIEF_BYTES,
            [Sentence::Tokens(tokens)] => tokens.len() < BRIEF_BYTES,
            _ => false,
        });
        let (result, sides) = threads::run_unless_brief(py, is_brief, move || {
            let [references, hypotheses] = self.tokens();
            (measure(&references, &hypotheses), self)
        })?;
        Ok((result.map_err(raised)?, sides))
    }
}

fn sentences(side: &Bound<'_, PyAny>, is_divided: bool) -> PyResult<Vec<Sentence>> {
    let sentence = |item: &Bound<'_, PyAny>| match is_divided {
        true => item.extract().map(Sentence::Tokens),
        false => item.extract().map(Sentence::Text),
    };
    if side.is_instance_of::<PyString>() {
        Ok(vec![sentence(side)?])
    } else if let Ok(list) = side.cast::<PyList>() {
        let mut sentences = Vec::with_capacity(list.len());
        for item in list {
            sentences.push(sentence(&item)?);
        }
        Ok(sentences)
    } else {
        side.try_iter()?.map(|item| sentence(&item?)).collect()
    }
}

#[pyfunction]
pub(crate) fn error_rate(
    py: Python<'_>,
    reference: &Bound<'_, PyAny>,
    hypothesis: &Bound<'_, PyAny>,
    is_divided: (bool, bool),
    by_character: bool,
) -> PyResult<f64> {
    let sides = Sides::new([reference, hypothesis], is_divided.into(), by_character)?;
    Ok(sides.measure(py, jiwer::error_rate)?.0)
}

#[pyfunction]
pub(crate) fn align_texts(
    py: Python<'_>,
    reference: &Bound<'_, PyAny>,
    hypothesis: &Bound<'_, PyAny>,
    is_divided: (bool, bool),
    by_character: bool,
) -> PyResult<Aligned> {
    let sides = Sides::new([reference, hypothesis], is_divided.into(), by_character)?;
    let (alignments, sides) = sides.measure(py, jiwer::alignments)?;
    Ok(Aligned { counts: alignments.iter().map(Counts::from).sum(), alignments, sides })
}

/// Aligned sentences. Their tokens and chunks become Python objects only when asked for.
#[pyclass(frozen, module = "saidwhen._native")]
pub(crate) struct Aligned {
    counts: Counts,
    alignments: Vec<Alignment>,
    sides: Sides,
}

type Chunk = (&'static str, usize, usize, usize, usize);

#[pymethods]
impl Aligned {
    fn counts(&self) -> (usize, usize, usize, usize) {
        let Counts { hits, substitutions, deletions, insertions } = self.counts;
        (hits, substitutions, deletions, insertions)
    }

    fn rates(&self) -> (f64, f64, f64, f64) {
        (self.counts.wer(), self.counts.mer(), self.counts.wil(), self.counts.wip())
    }

    fn tokens(&self, of_hypotheses: bool) -> Vec<Vec<String>> {
        self.sides.tokens()[usize::from(of_hypotheses)].iter().map(|it| it.to_vec()).collect()
    }

    fn chunks(&self) -> Vec<Vec<Chunk>> {
        let name = |op| match op {
            Op::Match => "equal",
            Op::Substitute => "substitute",
            Op::Delete => "delete",
            Op::Insert => "insert",
        };
        let chunks = |alignment: &Alignment| {
            let runs = alignment.runs();
            runs.map(|it| {
                (name(it.op), it.source.start, it.source.end, it.target.start, it.target.end)
            })
            .collect()
        };
        self.alignments.iter().map(chunks).collect()
    }
}
