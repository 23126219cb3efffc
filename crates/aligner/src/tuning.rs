//! Every threshold of the aligner, by stage.
//!
//! Each has its unit, and one of four origins. *Fitted* values were chosen for the lowest error on
//! the gate's `timit` and `noise` sets, and *tuned* ones on speakers set aside from training.
//! *Set* values were chosen by reasoning, then checked on planted emissions
//! and by the gate. *Fixed* values follow from a model or a format. `benches/run accuracy` is the
//! gate: run it after any change here.
//!
//! Confidences run from 0 to 1. Letters are counted by [`size`](crate::script::size).

/// How an engine's word spans are known to be off, in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bias {
    /// How late its starts usually are.
    pub late_start: f64,
    /// How early its ends usually are.
    pub early_end: f64,
    /// How far a boundary may move, once that is allowed for.
    pub slack: f64,
}

/// Where to look for each word.
pub(crate) mod place {
    /// Words. Set. A longer line is cut, unless it came with a time that is short enough.
    pub const LONG_LINE_WORDS: usize = 40;
    /// Milliseconds. Fixed: what Whisper hears at once.
    pub const LONG_LINE: u64 = 30_000;
    /// Words. Set. The length of the phrases that a long line is cut into.
    pub const PHRASE_WORDS: usize = 20;
    /// Milliseconds. Set. How far outside its rough time a phrase's words may lie.
    pub const MARGIN: u64 = 1000;
    /// Milliseconds. Set. The same for a phrase spoken over another, whose words it must not take.
    pub const ASIDE_MARGIN: u64 = 250;
    /// Milliseconds. Set. A phrase that starts this long before another ends is spoken over it.
    pub const OVERLAP: u64 = 200;
    /// Milliseconds. Set. Past this, a passage is cut by an estimate, which bounds its memory.
    pub const LONGEST_PASSAGE: u64 = 3_600_000;
    /// Words. Set. Fewer do not tell languages of one script apart.
    pub const WORDS_TO_TELL_LANGUAGE: usize = 12;
    /// Words. Set. Running English has one of its commonest words in five or six; a text with
    /// fewer than one in this many may be in another language.
    pub const WORDS_TO_ONE_COMMON: usize = 14;
    /// Words. Set. How many are looked at to tell the language or the script.
    pub const SAMPLE_WORDS: usize = 1000;
}

/// Looking for the words, and looking again.
pub(crate) mod search {
    /// Share of a line's words. Set. It stays where it was first found only if this much more of it
    /// was heard there.
    pub const MUCH_BETTER: f64 = 0.3;
    /// Share of the words. Set. With fewer clearly heard, the transcript's own times are in doubt.
    pub const WELL_HEARD: f64 = 0.8;
    /// Words, and one word in so many. Set. Its times are set aside only if both so many more
    /// words are clearly heard without them.
    pub const CLEARLY_MORE: (usize, usize) = (3, 6);
}

/// Which answers to believe.
pub(crate) mod judge {
    /// Confidence. Set. That of words that are clearly heard.
    pub const CLEAR: f64 = 0.75;
    /// Confidence. Set. The least of a word that the model also wrote unprompted.
    pub const RECOGNISED: f64 = 0.85;
    /// Share of attention. Set. With less near it, a word loses confidence in proportion. Of words
    /// in their place, 19 in 20 have more even in conversation; misplaced ones have about 0.01.
    pub const ATTENDED: f64 = 0.2;
    /// Milliseconds. Fixed: a frame of refining. A shorter word was squeezed in.
    pub const SHORTEST: u64 = 10;
    /// Milliseconds, and a share of the other words' time a letter. Set. A word that ends so near the
    /// recording's end, and is quicker than this, was cut off: whole last words are slow.
    pub const CUT_OFF: (u64, f64) = (60, 0.7);
    /// Confidence. Set. The least of a word that counts as heard.
    pub const OWN: f64 = 0.4;
    /// Confidence. Set. The least of the words around it.
    pub const AROUND: f64 = 0.65;
    /// Confidence. Set. The same, for a word that only shows that this is the right recording.
    pub const AROUND_PLAUSIBLE: f64 = 0.47;
    /// Confidence. Set. In a mean, no word counts as less, so that one cannot decide it.
    pub const LEAST_COUNTED: f64 = 0.1;
    /// Words. Set. How many on either side are around a word.
    pub const NEIGHBOURS: usize = 5;
    /// Letters. Set. A run this long is not found by chance.
    pub const RUN_LETTERS: f64 = 20.0;
    /// Ratios of heard to unheard. Set. In a shorter run, the words around one must reach both: in
    /// number, and in letters.
    pub const WELL_FOUND: (usize, f64) = (2, 0.75);
    /// Share of the text, and of the speech. Set. With less matched, they do not belong together.
    pub const MATCHED: f64 = 0.2;
    /// Words. Set. Where the model is unsure, fewer are too little to refuse a recording by.
    pub const ENOUGH_WORDS: usize = 15;

    const _: () = assert!(OWN < AROUND_PLAUSIBLE && AROUND_PLAUSIBLE < AROUND);
    // A recognised word must count as clearly heard, and a clear one as aligned.
    const _: () = assert!(AROUND < CLEAR && CLEAR <= RECOGNISED);
}

/// Placing words that were lost under another speaker's turn. All are tuned.
pub(crate) mod crosstalk {
    /// Milliseconds. A turn is taken to reach this far past its words.
    pub const REACH: u64 = 300;
    /// Letters. What a word takes beyond its own.
    pub const WORD_LETTERS: f64 = 1.0;
}

/// Moving boundaries to where the sound changes.
pub(crate) mod refine {
    /// How far the phone network's deep path and its near one are believed. Frames that are close
    /// in time say much the same, so their evidence is discounted.
    pub type Weights = [f32; 2];

    /// Fitted. In clean sound, and in noise or crosstalk.
    pub const WHEN_CLEAN: Weights = [0.08, 0.2];
    pub const WHEN_NOISY: Weights = [0.16, 0.08];
    /// Nats. Fitted. The contrast of noisy sound and of clean sound.
    pub const CONTRASTS: [f32; 2] = [1.0, 2.2];
    /// Nats. Fitted. What a frame pays for lying outside the span that the search gave.
    pub const STRAYING: f32 = 0.2;
    /// Nats. Tuned. What a frame of speech that is in no word pays, against its likeliest phone.
    pub const OTHER_SPEECH_COST: f32 = 2.5;
    /// Nats. Tuned. The same, near a word that the engine heard and the transcript lacks.
    pub const UNTOLD_SPEECH_COST: f32 = 0.7;
    /// Seconds. Fitted. Out of silence, a sound shows this long before it starts.
    pub const ONSET_SECONDS: f64 = 0.012;
    /// Seconds. Tuned. A word may be held this long past its span, and a doubtful one start so early.
    pub const HELD_SECONDS: f64 = 1.0;
    /// Seconds. Tuned. How far an edge may move where another's speech could draw it away.
    pub const CROWDED_SLACK: f64 = 0.25;
    /// Seconds. Set. A shorter gap between words is no pause.
    pub const SLIVER_SECONDS: f64 = 0.02;
    /// Seconds. Set. Less speech than this is no word.
    pub const LEAST_SPEECH_SECONDS: f64 = 0.12;
    /// Seconds. Set. Words closer than this are first taken to touch.
    pub const TOUCHING_SECONDS: f64 = 0.12;
    /// Seconds. Set. A longer pause always ends a phrase.
    pub const LONGEST_PAUSE_SECONDS: f64 = 0.8;
    /// Seconds. Set. It bounds the work on one phrase.
    pub const LONGEST_PHRASE_SECONDS: f64 = 15.0;
}

/// The probability that a word is where it was put.
pub(crate) mod calibrate {
    /// Log-odds. Tuned, by logistic regression over all engines, on speech that was degraded and
    /// text that was edited. The truth was the aligner's own times in the clean sound.
    pub const WEIGHTS: [f64; 8] = [1.53, 0.79, 2.66, 1.65, -2.37, -1.68, -5.63, 1.31];
    /// Probability. Set. The least of a word that is called aligned.
    pub const LIKELY: f64 = 0.9;
    /// Probability. Set. A line with no likelier word was not heard at all.
    pub const HEARD: f64 = 0.1;
    /// Words. Set. How many on either side are weighed with a word.
    pub const NEIGHBOURS: usize = 2;
    /// Nats a frame, and seconds. Set. More than this says no more.
    pub const MOST_SHORTFALL: f64 = 3.0;
    pub const MOST_MOVED: f64 = 0.5;
}

/// Telling talkers' channels from ordinary stereo.
pub(crate) mod channels {
    /// Milliseconds. Set. Levels are taken over blocks this long.
    pub const STEP: u64 = 100;
    /// Decibels. Set. A channel is in use when it is this near its loud level, and this far above
    /// its quiet one.
    pub const BELOW_LOUD: f32 = 25.0;
    pub const ABOVE_QUIET: f32 = 12.0;
    /// Decibels. Set. A channel this much louder than the others has the talker to itself. Two
    /// microphones on one stand differ by less.
    pub const LEAD: f32 = 8.0;
    /// Share of the time in use. Set. Channels are apart if one or another leads for so long.
    pub const MOSTLY: f64 = 0.5;
    /// Blocks, and a share of the time in use. Set. A channel with a talker leads for both.
    pub const LEAST_BLOCKS: f64 = 3.0;
    pub const LEAST_SHARE: f64 = 0.005;
    /// Channels. Set. More are an array of microphones, and are mixed.
    pub const MOST_CHANNELS: usize = 16;
}

/// Text that was not found, and speech that no text explains.
pub(crate) mod fill {
    /// Milliseconds a letter. Set. The fastest pace of speech.
    pub const FASTEST: f64 = 25.0;
    /// Milliseconds a letter. Set. The usual pace.
    pub const USUAL: f64 = 80.0;
    /// Milliseconds a letter. Set. The slowest that an estimate is stretched to.
    pub const SLOWEST: f64 = 250.0;
    /// Milliseconds. Set. What the pauses around a word may add to it.
    pub const PAUSES: f64 = 1000.0;
    /// Milliseconds. Set. Untranscribed words this close together are one stretch.
    pub const STRETCH_GAP: u64 = 2000;
    /// Milliseconds. Set. How far the sound of a word may lie outside its tokens.
    pub const STRETCH_MARGIN: u64 = 200;
    /// Words. Set. Fewer may be a breath or a cough.
    pub const STRETCH_WORDS: usize = 3;
}

/// Keeping to the transcript's own times.
pub(crate) mod repair {
    /// Milliseconds. Set. What a word keeps when it is squeezed into its bullet.
    pub const LEAST_LENGTH: u64 = 40;
}

/// The CTC engine.
pub(crate) mod ctc {
    use super::Bias;

    /// What depends on the kind of token. Costs are in nats.
    #[derive(Clone, Copy)]
    pub struct Tokens {
        /// From the first token's frame to the end of the last token's.
        pub bias: Bias,
        /// Leaving or rejoining the transcript inside a line.
        pub word_break: f32,
        /// The same, where the transcript suggests a break.
        pub line_break: f32,
        /// A frame of untranscribed speech.
        pub absorb: f32,
        /// A token of unspoken text.
        pub skip: f32,
        /// The same, where someone timed the text and the model is unclear: they know better.
        pub skip_vouched_for: f32,
        /// With each token so far below the likeliest path, a word has a confidence of one half.
        /// That parts misheard words from unspoken ones better than its tokens' probabilities do,
        /// which are low in any noisy recording.
        pub half_confident: f64,
    }

    /// The bias is fitted, and the rest set. A letter that was said but misheard costs about 5
    /// nats, and one never said over 10.
    pub const LETTERS: Tokens = Tokens {
        bias: Bias { late_start: 0.045, early_end: 0.025, slack: 0.13 },
        word_break: 11.0,
        line_break: 3.0,
        absorb: 2.5,
        skip: 4.0,
        skip_vouched_for: 8.0,
        half_confident: 2.3,
    };
    /// The bias is fitted, and the rest tuned.
    pub const PIECES: Tokens = Tokens {
        bias: Bias { late_start: 0.05, early_end: 0.05, slack: 0.3 },
        word_break: 8.0,
        line_break: 3.0,
        absorb: 3.0,
        skip: 9.0,
        skip_vouched_for: 14.0,
        half_confident: 6.0,
    };
    /// Milliseconds. Set. The search is cheap, and the fewer the cuts, the fewer can be wrong.
    pub const USUAL_PASSAGE: u64 = 180_000;
    /// Nats. Set. So high that a reading of a number is skipped only when it cannot fit.
    pub const NO_SKIP: f32 = 50.0;
    /// Mean probability of the likeliest token. Set. Below this, the model is guessing.
    pub const UNCLEAR: f32 = 0.8;
    /// Milliseconds. Set. Tokens this far apart may have a pause between them, and twice as far
    /// surely do.
    pub const PAUSE: u64 = 500;
    /// Probability. Set. Tokens below it were put down only because they had to go somewhere.
    pub const STRAY: f64 = 0.3;
    /// Words. Set. A wrong reading may have pushed its neighbours, so these are tried with it.
    pub const READING_NEIGHBOURS: usize = 3;
    /// Milliseconds. Set. The most that is tried on each side of them.
    pub const READING_REACH: u64 = 20_000;
}

/// The Whisper engine.
pub(crate) mod whisper {
    use super::Bias;

    /// Seconds. Fitted. Of the spans from the decoder's attention.
    pub const BIAS: Bias = Bias { late_start: -0.01, early_end: 0.015, slack: 0.16 };
    /// Milliseconds. Set. A long passage is cut by the engine, which knows the pauses.
    pub const USUAL_PASSAGE: u64 = 600_000;
    /// Milliseconds. Set. How much audio is taken past a given time, where a neighbour speaks.
    pub const BESIDE_NEIGHBOUR: u64 = 200;
    /// Milliseconds. Set. A transcript that is read straight off is in doubt if it leaves a longer gap.
    pub const LONGEST_PLAIN_GAP: u64 = 1200;
    /// Confidence. Set. So it is if two words in a row are less sure than this.
    pub const PLAIN_CONFIDENCE: f64 = 0.5;
    /// Milliseconds. Set. Pieces this close are heard with what lies between them.
    pub const JOIN: u64 = 700;
    /// Milliseconds. Set. The silence between the others.
    pub const SPLICE: u64 = 200;
    /// Frames. Set. Attention this near a word's span counts as on it.
    pub const NEAR: usize = 10;
    /// Nats. Set. Even a clear word can surprise the decoder by so much: it may expect a comma.
    pub const FREE_SURPRISE: f64 = 2.0;
    /// Share of a word's surprise. Set. So much always counts.
    pub const LEAST_CHARGED: f64 = 0.25;
    /// Letters. Set. A shorter word is judged as if it had this many, and a syllable's character has.
    pub const FEWEST_LETTERS: f64 = 3.0;
    /// Words. Set. Fewer matches in a row may be chance, where one side has this many more words.
    pub const SURE_RUN: usize = 3;
    /// Words. Set. So many more recognised ones are speech that the transcript lacks: at a break,
    /// and elsewhere, where they may be a number that is spelt out.
    pub const SURPLUS: (usize, usize) = (2, 5);
    /// Milliseconds a letter. Set. Text that would have to be faster was not said.
    pub const FASTEST: f64 = 45.0;
    /// Milliseconds. Set. How much audio a piece takes on each side of its words.
    pub const MARGIN: u64 = 1500;
    /// Milliseconds. Set. A cut between two matched words is worth this much pause, and a longer
    /// pause no more.
    pub const GOOD_PAUSE: u64 = 600;
}

/// Cutting recognised words into utterances.
pub(crate) mod sentences {
    /// Seconds. Set. A pause this long ends an utterance, whatever the punctuation.
    pub const PAUSE_SECONDS: f64 = 1.5;
    /// Words. Set. Past this many, as when the model writes no full stops, a breath or a comma will do.
    pub const LONG: usize = 40;
    /// Seconds. Set. A breath.
    pub const SHORT_PAUSE_SECONDS: f64 = 0.2;
}
