//! The utterances, tied by order, turn-taking and their bids for tokens: belief propagation.
//!
//! Each utterance holds a belief about its start and one about its end. A link carries one of them
//! to a later utterance's start and back, without what that link itself last contributed.

use std::ops::Range;

use super::chain::{self, Reading, Scratch, Words};
use super::clock::{Frame, SECOND};
use super::curve::{Band, Curve, Peak, Term};
use super::evidence::{Evidence, Spelling};
use super::habits::{Habits, Turn};

/// The weight left to a time that breaks a rule, since transcripts do.
const BROKEN_RULE: f64 = 1e-5;
/// The density of a gap between turns of any length, as where speech is left untranscribed.
const ANY_GAP: f64 = 1e-7;
/// An utterance is linked to the latest one of this many recent speakers.
const SPEAKERS: usize = 5;
/// An utterance of no more pieces is a brief response, and takes its turn differently.
const BRIEF: usize = 2;
/// Starting after another moment, or a few frames before.
const IN_ORDER: [Term; 2] = [
    Term { is_after: true, decay: 1.0, height: 1.0 },
    Term { is_after: false, decay: 0.6, height: 0.6 },
];

pub(super) struct Node<'a> {
    pub speaker: &'a str,
    pub words: &'a [Spelling],
    pub bands: Vec<Band>,
    pub given: Option<Band>,
    pub is_overlap: bool,
    pub is_linked: bool,
    /// The node whose `⌈` this one starts at, and the index of the word there.
    pub onset: Option<(usize, usize)>,
}

#[derive(Default)]
struct State {
    reading: Option<Reading>,
    mean_end: f64,
    bids: Vec<(usize, f64)>,
    incoming: Range<usize>,
    outgoing: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Rule {
    /// The later starts after the earlier starts.
    StartsAfter,
    /// The later starts after the earlier ends, but for this much weight.
    Waits(f64),
    /// The earlier is what the later follows, or overlaps.
    Follows(Turn),
    Unrelated,
}

struct Link {
    from: usize,
    to: usize,
    rule: Rule,
    forward: Curve,
    backward: Curve,
}

/// Where an utterance was placed.
pub(super) struct Placement<'a> {
    pub start: Peak,
    pub end: Peak,
    pub reading: &'a Reading,
}

pub(super) struct Network<'a> {
    nodes: Vec<Node<'a>>,
    states: Vec<State>,
    links: Vec<Link>,
    evidence: Evidence,
    habits: Habits,
    scratch: Scratch,
    frames: Frame,
}

impl<'a> Network<'a> {
    pub(super) fn new(nodes: Vec<Node<'a>>, evidence: Evidence, frames: Frame) -> Self {
        let mut states: Vec<State> = nodes.iter().map(|_| State::default()).collect();
        let (mut links, mut recent) = (Vec::new(), Vec::<usize>::new());
        for (to, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_linked) {
            let is_same = |&from: &usize| nodes[from].speaker == node.speaker;
            let previous =
                recent.last().filter(|from| !is_same(from)).map(|&from| (from, Rule::StartsAfter));
            let first = links.len();
            for (from, rule) in recent.iter().map(|&from| (from, Rule::Unrelated)).chain(previous) {
                states[from].outgoing.push(links.len());
                links.push(Link {
                    from,
                    to,
                    rule,
                    forward: Curve::default(),
                    backward: Curve::default(),
                });
            }
            states[to].incoming = first..links.len();
            recent.retain(|from| !is_same(from));
            recent.push(to);
            recent.drain(..recent.len().saturating_sub(SPEAKERS));
        }
        Self {
            nodes,
            states,
            links,
            evidence,
            habits: Habits::new(),
            scratch: Scratch::default(),
            frames,
        }
    }

    /// Revisits every utterance in the given order, then learns from what they found.
    pub(super) fn sweep(&mut self, order: impl Iterator<Item = usize>, narrows: bool) {
        for index in order {
            let edges = self.weigh_edges(index);
            self.read(index, edges, narrows);
            self.count_turn(index);
        }
        let strays = self.habits.strays;
        let unclaimed: f64 =
            self.evidence.bids.iter().map(|bid| strays / (strays + bid.max(0.0))).sum();
        self.habits.strays = (unclaimed + 2.0) / (self.frames + 20 * SECOND) as f64;
        self.habits.learn();
        if std::env::var("HAB").is_ok() {
            let h = &self.habits;
            eprintln!(
                "strays {:.4} like {:.3?} trim {:.2?} pause {:.2?} loss {:.2?} turns {:.2?} cells {}",
                h.strays,
                h.likeness.chances,
                h.trim.chances,
                h.pause.chances,
                h.losses
                    .as_flattened()
                    .as_flattened()
                    .iter()
                    .map(|c| c.chances[1])
                    .collect::<Vec<_>>(),
                h.turns.as_flattened().iter().map(|c| c.chances).collect::<Vec<_>>(),
                self.nodes.iter().flat_map(|n| &n.bands).map(|b| b.end - b.start).sum::<i64>()
            );
        }
    }

    /// Commits an utterance to its likeliest place, so that those after it agree with the choice.
    pub(super) fn settle(&mut self, index: usize) -> Placement<'_> {
        let (mut start, end) = self.weigh_edges(index);
        let peak = self.read(index, (start.clone(), end.clone()), false).start.peak();
        if peak.mass < 0.9 {
            let frames = start.band().zip(&mut start.weights);
            frames
                .filter(|(frame, _)| !peak.band.contains(frame))
                .for_each(|(_, weight)| *weight = 0.0);
            start.normalise();
            self.read(index, (start, end), false);
        }
        let reading = self.states[index].reading.get_or_insert_default();
        Placement { start: peak, end: reading.end.peak(), reading }
    }

    fn read(&mut self, index: usize, edges: (Curve, Curve), narrows: bool) -> &Reading {
        let (node, state) = (&mut self.nodes[index], &mut self.states[index]);
        for (token, bid) in state.bids.drain(..) {
            self.evidence.bids[token] -= bid;
        }
        let words = Words {
            spellings: node.words,
            bands: &mut node.bands,
            is_overlap: node.is_overlap,
            narrows,
        };
        let mut reading =
            chain::explain(words, edges, &self.evidence, &mut self.habits, &mut self.scratch);
        let mut claims = std::mem::take(&mut reading.claims);
        claims.sort_unstable_by_key(|(token, _)| *token);
        for claims in claims.chunk_by(|a, b| a.0 == b.0) {
            let (token, chance) =
                (claims[0].0, claims.iter().map(|(_, chance)| chance).sum::<f64>());
            let price = self.habits.strays + self.evidence.bids[token].max(0.0);
            // Bounded, so that taking it out of the sum again leaves the small bids intact.
            let bid = (price * chance / (1.0 - chance).max(1e-6)).min(1e6);
            self.evidence.bids[token] += bid;
            state.bids.push((token, bid));
        }
        if let Some(given) = &node.given {
            reading.start = Curve::flat(&(given.start..given.start + 1), 1.0);
            reading.end = Curve::flat(&(given.end..given.end + 1), 1.0);
        }
        state.mean_end = reading.end.mean();
        state.reading.insert(reading)
    }

    /// What everything but its own words says of an utterance's start and end.
    fn weigh_edges(&mut self, index: usize) -> (Curve, Curve) {
        let bands = &self.nodes[index].bands;
        let [mut start, mut end] =
            [&bands[0], &bands[bands.len() - 1]].map(|band| Curve::flat(band, 1.0));
        self.choose_rules(index);
        if self.nodes[index].given.is_some() {
            return (start, end);
        }
        for link in self.states[index].incoming.clone() {
            self.send(link, &mut start, false);
        }
        for at in 0..self.states[index].outgoing.len() {
            let link = self.states[index].outgoing[at];
            self.send(
                link,
                if self.links[link].rule == Rule::StartsAfter { &mut start } else { &mut end },
                true,
            );
        }
        if let Some((host, word)) = self.nodes[index].onset {
            let near = self.onset(host, word);
            for (frame, weight) in start.band().zip(&mut start.weights) {
                *weight *= 0.01 + (-(frame as f64 - near).abs() / (SECOND as f64 / 2.0)).exp();
            }
        }
        start.normalise();
        end.normalise();
        (start, end)
    }

    /// Counts which kind of gap or overlap an utterance that was just read starts with.
    fn count_turn(&mut self, index: usize) {
        for link in &self.links[self.states[index].incoming.clone()] {
            if let Rule::Follows(turn) = link.rule
                && let [Some(earlier), Some(later)] =
                    [link.from, index].map(|at| self.states[at].reading.as_ref())
            {
                let (end, start) =
                    (without(&earlier.end, &link.backward), without(&later.start, &link.forward));
                let choice = &mut self.habits.turns[turn as usize]
                    [usize::from(self.nodes[index].words.len() <= BRIEF)];
                let mut carried = start.clone();
                let shares = choice.terms().map(|term| {
                    carried.weights.fill(0.0);
                    term.carry(&end, &mut carried, false);
                    carried.weights.iter().zip(&start.weights).map(|(a, b)| a * b).sum::<f64>()
                });
                let total = shares.iter().sum::<f64>() + ANY_GAP;
                choice
                    .counts
                    .iter_mut()
                    .zip(shares)
                    .for_each(|(count, share)| *count += share / total);
            }
        }
    }

    /// About when a word of an utterance starts.
    fn onset(&self, index: usize, word: usize) -> f64 {
        let (node, state) = (&self.nodes[index], &self.states[index]);
        let start = state.reading.as_ref().map_or(0.0, |reading| reading.start.mean());
        let usual = |words: &[Spelling]| words.iter().map(|word| word.frames).sum::<f64>();
        let share = usual(&node.words[..word]) / usual(node.words);
        let band = &node.bands[word];
        (start + share * (state.mean_end - start)).clamp(band.start as f64, band.end as f64)
    }

    /// Decides what an utterance follows: of the recent speech, that which ends last.
    fn choose_rules(&mut self, index: usize) {
        let (node, states) = (&self.nodes[index], &self.states);
        let links = &mut self.links[states[index].incoming.clone()];
        let is_same = |link: &Link| self.nodes[link.from].speaker == node.speaker;
        let is_overlap = node.is_overlap && links.iter().any(|link| !is_same(link));
        let hosts = links
            .iter()
            .filter(|link| link.rule != Rule::StartsAfter && !(is_overlap && is_same(link)));
        let host = hosts
            .map(|link| link.from)
            .max_by(|&a, &b| states[a].mean_end.total_cmp(&states[b].mean_end));
        let unmarked =
            &self.habits.turns[Turn::OtherSpeaker as usize][usize::from(node.words.len() <= BRIEF)];
        for link in links.iter_mut().filter(|link| link.rule != Rule::StartsAfter) {
            link.rule = match (Some(link.from) == host, is_same(link), is_overlap) {
                (true, true, _) => Rule::Follows(Turn::SameSpeaker),
                (true, false, true) => Rule::Follows(Turn::MarkedOverlap),
                (true, false, false) => Rule::Follows(Turn::OtherSpeaker),
                (false, true, _) => Rule::Waits(BROKEN_RULE),
                (false, false, true) => Rule::Unrelated,
                (false, false, false) => Rule::Waits(unmarked.chance_of_overlap()),
            };
        }
    }

    /// Renews a link's message, and multiplies `edge` by it.
    fn send(&mut self, link: usize, edge: &mut Curve, backward: bool) {
        let link = &mut self.links[link];
        let (message, answer, sender) = if backward {
            (&mut link.backward, &link.forward, link.to)
        } else {
            (&mut link.forward, &link.backward, link.from)
        };
        message.weights.clear();
        let Some(reading) = &self.states[sender].reading else { return };
        let belief =
            if backward || link.rule == Rule::StartsAfter { &reading.start } else { &reading.end };
        let (earlier, later) = if backward { (&*edge, belief) } else { (belief, &*edge) };
        let is_surely_kept = earlier.band().end <= later.first;
        let is_brief = usize::from(self.nodes[link.to].words.len() <= BRIEF);
        let turn_terms;
        let (terms, floor) = match link.rule {
            Rule::Follows(turn) => {
                turn_terms = self.habits.turns[turn as usize][is_brief].terms();
                (&turn_terms[..], ANY_GAP)
            }
            Rule::StartsAfter if !is_surely_kept => (&IN_ORDER[..], BROKEN_RULE),
            Rule::Waits(floor) if !is_surely_kept => (&IN_ORDER[..], floor),
            _ => return,
        };
        let cavity = without(belief, answer);

        message.first = edge.first;
        message.weights.resize(edge.weights.len(), floor);
        terms.iter().for_each(|term| term.carry(&cavity, message, backward));
        edge.combine(message, |weight, message| weight * message);
    }
}

/// A belief as it would be without one of the messages that went into it.
fn without(belief: &Curve, message: &Curve) -> Curve {
    let mut rest = belief.clone();
    rest.combine(message, |belief, message| belief / message);
    rest.normalise();
    rest
}
