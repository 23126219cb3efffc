//! The utterances, tied by order, turn-taking and their bids for tokens: belief propagation.
//!
//! What an utterance tells those after it rests only on those before it, and the reverse, so that
//! no mistake comes back to confirm itself.

use std::ops::Range;

use super::chain::{self, Scratch, Words};
use super::clock::{Frame, SECOND};
use super::curve::{Band, Curve, Kernel, Peak};
use super::evidence::{Evidence, Spelling};
use super::habits::{ANY_GAP, Habits, Turn};
use super::reading::Reading;

/// The weight left to a time that breaks a rule, since transcripts do.
const BROKEN_RULE: f64 = 1e-5;
/// An utterance is linked to the latest one of this many recent speakers.
const SPEAKERS: usize = 5;
/// Starting after another moment, or a few frames before.
const IN_ORDER: [Kernel<1>; 2] = [
    Kernel { is_after: true, decays: [1.0], heights: [1.0] },
    Kernel { is_after: false, decays: [0.6], heights: [0.6] },
];

pub(super) struct Node<'a> {
    pub speaker: &'a str,
    pub words: &'a [Spelling],
    pub bands: Vec<Band>,
    pub given: Option<Band>,
    pub is_overlap: bool,
    /// Whether it is where the transcript's order puts it.
    pub is_linked: bool,
    /// The node whose `⌈` this one starts at, and the index of the word there.
    pub onset: Option<(usize, usize)>,
}

/// An utterance's latest reading. Its curves are empty until it is first read.
#[derive(Default)]
struct State {
    /// Its start and end, as told to later utterances.
    start_onward: Curve,
    end_onward: Curve,
    /// Its start, as told to earlier ones.
    start_back: Curve,
    mean_start: f64,
    mean_end: f64,
    is_recognised: bool,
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
}

/// What everything but its own words says of an utterance's time.
struct Context {
    start_from_earlier: Curve,
    start_from_later: Curve,
    end: Curve,
}

/// Where an utterance was placed.
pub(super) struct Placement {
    pub start: Peak,
    pub end: Peak,
    pub reading: Reading,
}

pub(super) struct Network<'a> {
    nodes: Vec<Node<'a>>,
    states: Vec<State>,
    links: Vec<Link>,
    evidence: Evidence,
    habits: Habits,
    scratch: Scratch,
    /// The tokens that the transcript covers, for all that the backbone can tell.
    covered: Range<usize>,
}

impl<'a> Network<'a> {
    pub(super) fn new(nodes: Vec<Node<'a>>, evidence: Evidence, covered: Range<usize>) -> Self {
        let mut states: Vec<State> = nodes.iter().map(|_| State::default()).collect();
        let (mut links, mut recent) = (Vec::new(), Vec::<usize>::new());
        for (to, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_linked) {
            let is_same = |&from: &usize| nodes[from].speaker == node.speaker;
            let previous =
                recent.last().filter(|from| !is_same(from)).map(|&from| (from, Rule::StartsAfter));
            let first = links.len();
            for (from, rule) in recent.iter().map(|&from| (from, Rule::Unrelated)).chain(previous) {
                states[from].outgoing.push(links.len());
                links.push(Link { from, to, rule });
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
            covered,
        }
    }

    /// Rereads every utterance in the given order, then learns from what they found. Until each
    /// `has_heard_both_sides`, it is too soon to narrow its bands or to learn how turns are taken.
    pub(super) fn sweep(&mut self, order: impl Iterator<Item = usize>, has_heard_both_sides: bool) {
        for index in order {
            let context = self.context(index);
            self.read(index, &context, has_heard_both_sides);
            if has_heard_both_sides {
                self.count_turn(index);
            }
        }
        let strays = self.habits.strays;
        let unclaimed = self.evidence.bids[self.covered.clone()]
            .iter()
            .map(|bid| strays / (strays + bid.max(0.0)));
        let tokens = &self.evidence.token_frames[self.covered.clone()];
        let frames =
            tokens.first().zip(tokens.last()).map_or(0, |(first, last)| last.end - first.start);
        self.habits.learn(unclaimed.sum(), frames);
    }

    /// Reads an utterance once more, and chooses its likeliest place. The last goes first.
    pub(super) fn settle(&mut self, index: usize) -> Placement {
        let mut context = self.context(index);
        let mut reading = self.read(index, &context, false);
        let start = reading.start.peak();
        // Its end, and the utterances before it, must agree with a choice that was open.
        if start.mass < 0.5 {
            let frames = context.start_from_later.band().zip(&mut context.start_from_later.weights);
            frames
                .filter(|(frame, _)| !start.band.contains(frame))
                .for_each(|(_, weight)| *weight = 0.0);
            reading = self.read(index, &context, false);
        }
        Placement { start, end: reading.end.peak(), reading }
    }

    fn read(&mut self, index: usize, context: &Context, narrows: bool) -> Reading {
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
        let start = context.start_from_earlier.times(&context.start_from_later);
        let mut reading = chain::explain(
            words,
            [&start, &context.end],
            &self.evidence,
            &mut self.habits,
            &mut self.scratch,
        );

        reading.claims.sort_unstable_by_key(|(token, _)| *token);
        for claims in reading.claims.chunk_by(|a, b| a.0 == b.0) {
            let (token, chance) =
                (claims[0].0, claims.iter().map(|(_, chance)| chance).sum::<f64>());
            let price = self.habits.strays + self.evidence.bids[token].max(0.0);
            // Bounded, so that taking it out of the sum again leaves the small bids intact.
            let bid = (price * chance / (1.0 - chance).max(1e-6)).min(1e6);
            self.evidence.bids[token] += bid;
            state.bids.push((token, bid));
        }

        state.is_recognised = node.given.is_some() || reading.is_recognised();
        if let Some(given) = &node.given {
            let at = |frame: Frame| Curve::flat(&(frame..frame + 1), 1.0);
            (state.start_onward, state.start_back, state.end_onward) =
                (at(given.start), at(given.start), at(given.end));
            (state.mean_start, state.mean_end) = (given.start as f64, given.end as f64);
        } else {
            state.start_onward = reading.start_by_words.times(&context.start_from_earlier);
            state.start_back = reading.start_by_words.times(&context.start_from_later);
            state.end_onward = std::mem::take(&mut reading.end_by_words);
            (state.mean_start, state.mean_end) = (reading.start.mean(), reading.end.mean());
        }
        reading
    }

    fn context(&mut self, index: usize) -> Context {
        self.choose_rules(index);
        let (node, state) = (&self.nodes[index], &self.states[index]);
        let [start_from_earlier, start_from_later, end] =
            [0, 0, node.words.len()].map(|word| Curve::flat(&node.bands[word], 1.0));
        let mut context = Context { start_from_earlier, start_from_later, end };
        if node.given.is_some() {
            return context;
        }
        for link in &self.links[state.incoming.clone()] {
            let earlier = &self.states[link.from];
            let told = if link.rule == Rule::StartsAfter {
                &earlier.start_onward
            } else {
                &earlier.end_onward
            };
            self.weigh(link, told, &mut context.start_from_earlier, false);
        }
        for link in state.outgoing.iter().map(|&link| &self.links[link]) {
            let edge = if link.rule == Rule::StartsAfter {
                &mut context.start_from_later
            } else {
                &mut context.end
            };
            self.weigh(link, &self.states[link.to].start_back, edge, true);
        }
        if let Some((host, word)) = node.onset {
            let (onset, start) = (self.onset(host, word), &mut context.start_from_earlier);
            for (frame, weight) in start.band().zip(&mut start.weights) {
                *weight *= 0.01 + (-2.0 * (frame as f64 - onset).abs() / SECOND as f64).exp();
            }
        }
        context
    }

    /// Multiplies `edge` by what a link makes of the time `told` at its other end.
    fn weigh(&self, link: &Link, told: &Curve, edge: &mut Curve, backward: bool) {
        let (earlier, later) = if backward { (&*edge, told) } else { (told, &*edge) };
        let is_surely_kept = earlier.band().end <= later.first;
        match link.rule {
            _ if told.weights.is_empty() => {}
            Rule::Follows(turn) => {
                let kernels = self.habits.turn(turn, self.nodes[link.to].words.len()).kernels();
                apply(&kernels, ANY_GAP, told, edge, backward);
            }
            Rule::StartsAfter if !is_surely_kept => {
                apply(&IN_ORDER, BROKEN_RULE, told, edge, backward)
            }
            Rule::Waits(floor) if !is_surely_kept => apply(&IN_ORDER, floor, told, edge, backward),
            _ => {}
        }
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
        let unmarked = self.habits.turn(Turn::OtherSpeaker, node.words.len());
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

    /// Counts the kind of gap or overlap that an utterance starts with, if both sides were heard.
    fn count_turn(&mut self, index: usize) {
        for link in &self.links[self.states[index].incoming.clone()] {
            let (earlier, later) = (&self.states[link.from], &self.states[index]);
            if let (Rule::Follows(turn), true) =
                (link.rule, earlier.is_recognised && later.is_recognised)
            {
                let words = self.nodes[index].words.len();
                let mut start = later.start_back.clone();
                let kernels = self.habits.turn(turn, words).kernels();
                let shares = kernels.map(|kernel| kernel.shares(&earlier.end_onward, &mut start));
                self.habits.count_turn(turn, words, shares.as_flattened());
            }
        }
    }

    /// About when a word of an utterance starts.
    fn onset(&self, index: usize, word: usize) -> f64 {
        let (node, state) = (&self.nodes[index], &self.states[index]);
        let usual = |words: &[Spelling]| words.iter().map(|word| word.frames).sum::<f64>();
        let share = usual(&node.words[..word]) / usual(node.words);
        let evenly = state.mean_start + share * (state.mean_end - state.mean_start);
        evenly.clamp(node.bands[word].start as f64, node.bands[word].end as f64)
    }
}

fn apply<const N: usize>(
    kernels: &[Kernel<N>; 2],
    floor: f64,
    told: &Curve,
    edge: &mut Curve,
    backward: bool,
) {
    let mut message = Curve::flat(&edge.band(), floor);
    kernels.iter().for_each(|kernel| kernel.carry(told, &mut message, backward));
    edge.weights.iter_mut().zip(message.weights).for_each(|(weight, message)| *weight *= message);
}
