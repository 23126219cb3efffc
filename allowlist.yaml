# Where dynamic programming may run, and why. `cargo xtask check-dp` enforces it.
guarded:
  - dp_align::align
  - dp_align::align_chars
  - dp_align::distance
  - dp_align::lattice::align
  - dp_align::search::find
  - dp_align::table::align
  - dp_align::table::fill
  - forced_align::align
  - forced_align::refine::boundaries
  - pathfinding::directed::bellman_ford::bellman_ford
  - pathfinding::directed::bellman_ford::bellman_ford_all
  - pathfinding::prelude::bellman_ford
  - pathfinding::prelude::bellman_ford_all
  - strsim::damerau_levenshtein
  - strsim::generic_damerau_levenshtein
  - strsim::generic_levenshtein
  - strsim::levenshtein
  - strsim::normalized_damerau_levenshtein
  - strsim::normalized_levenshtein
  - strsim::osa_distance
  - utr::auto::chain::explain
  - utr::order::longest_ordered
  - utr::recover::recover
  - utr::repair::repair
  - utr::subsequence::matches
  - wer::score::count_errors
  - wer::score::score_pair
  - whisper_dtw::dtw
  - whisper_dtw::spans
  - whisper_dtw::time_words
dp_free:
  - saidwhen-acoustic
  - saidwhen-lexicon
  - saidwhen-model
  - saidwhen-normalize
  - saidwhen-retokenize
  - saidwhen-transcript
sites:
  - file: crates/wer/src/score.rs
    function: score_pair
    calls: dp_align::align
    commands: [wer, sclite, compare, saidwhen.process_words]
    class: intrinsic
    justification: Comparing two independent word sequences is edit distance by definition.
  - file: crates/wer/src/score.rs
    function: count_errors
    calls: dp_align::distance
    commands: [wer, saidwhen.wer]
    class: intrinsic
    justification: An error count is an edit distance.
  - file: crates/saidwhen/src/score/tokens.rs
    function: Scorer::try_score
    calls: wer::score::score_pair
    commands: [wer]
    class: intrinsic
    justification: An item's errors are its edit distance.
  - file: crates/saidwhen/src/score/jiwer.rs
    function: error_rate
    calls: wer::score::count_errors
    commands: [saidwhen.wer]
    class: intrinsic
    justification: An error rate is an edit distance over a length.
  - file: crates/saidwhen/src/score/jiwer.rs
    function: alignments
    calls: wer::score::score_pair
    commands: [saidwhen.process_words]
    class: intrinsic
    justification: The caller asks for the edit script.
  - file: crates/wer/src/compare.rs
    function: compare
    calls: wer::score::score_pair
    commands: [compare]
    class: intrinsic
    justification: The marks are the edit script between two independent transcripts.
  - file: crates/wer/src/cpwer.rs
    function: match_speakers
    calls: wer::score::count_errors
    commands: [wer]
    class: intrinsic
    justification: cpWER is defined by the edit distance of every pair of speakers.
  - file: crates/wer/src/cpwer.rs
    function: match_speakers
    calls: wer::score::score_pair
    commands: [wer]
    class: intrinsic
    justification: The kinds of error come from the edit script of each chosen pair.
  - file: crates/wer/src/sclite/pair.rs
    function: score
    calls: wer::score::score_pair
    commands: [sclite]
    class: intrinsic
    justification: Without markup, sclite's counts are those of an edit script at its costs.
  - file: crates/wer/src/sclite/pair.rs
    function: align_graphs
    calls: dp_align::lattice::align
    commands: [sclite, wer]
    class: intrinsic
    justification: Choosing among alternations while comparing two texts is edit distance over word graphs.
  - file: crates/saidwhen/src/utr/mod.rs
    function: time
    calls: utr::recover::recover
    commands: [utr]
    class: correctness-critical
    justification: Matching each utterance in a window after the last also gives times, but early utterances then starve later ones of tokens.
  - file: crates/aligner/src/place.rs
    function: recover
    calls: utr::recover::recover
    commands: [align]
    class: correctness-critical
    justification: Sharing the recording out by letters also says where to look, but is minutes off after a long pause or a missing page.
  - file: crates/utr/src/subsequence.rs
    function: matches
    calls: dp_align::align
    commands: [utr, align]
    class: correctness-critical
    justification: Taking the next equal token also matches words, but one missing word then skips every token up to its next use.
  - file: crates/utr/src/backbone.rs
    function: matches
    calls: utr::subsequence::matches
    commands: [utr, align]
    class: correctness-critical
    justification: One alignment of all word pairs in the file. Anchoring on pairs that occur once finds too few in repetitive speech.
  - file: crates/utr/src/global.rs
    function: Spellings::align
    calls: utr::subsequence::matches
    count: 2
    commands: [utr]
    class: correctness-critical
    justification: One alignment of the whole file, exact or fuzzy. A windowed matcher lets early utterances starve later ones of tokens.
  - file: crates/utr/src/two_pass.rs
    function: Search::matched
    calls: utr::subsequence::matches
    commands: [utr]
    class: correctness-critical
    justification: One overlapping utterance against a window around its host, as batchalign does. A greedy match would lose the rest of it at a misheard word.
  - file: crates/utr/src/auto/network.rs
    function: Network::read
    calls: utr::auto::chain::explain
    commands: [utr, align]
    class: correctness-critical
    justification: One monotonic alignment also gives times, but cannot place crossing speech. Summing over every way that an utterance could lie does.
  - file: crates/utr/src/repair.rs
    function: put_in_order
    calls: utr::order::longest_ordered
    commands: [utr, align]
    class: correctness-critical
    justification: Dropping each bullet that starts before the last one also restores order, but one bullet that is far too late then drops all that follow.
  - file: crates/utr/src/merge.rs
    function: given
    calls: utr::repair::repair
    commands: [utr, align]
    class: correctness-critical
    justification: The transcript's own bullets bound the search. Kept greedily, one mistyped bullet would discard the good ones after it.
  - file: crates/utr/src/merge.rs
    function: merge
    calls: utr::repair::repair
    commands: [utr, align]
    class: correctness-critical
    justification: Found times must be valid beside given ones. Kept greedily, one stray match would displace bullets that a person set.
  - file: crates/aligner/src/repair.rs
    function: lines
    calls: utr::repair::repair
    commands: [align]
    class: correctness-critical
    justification: Bullets must be in order. Kept greedily, one misplaced line would untime every line that it jumped over.
  - file: crates/saidwhen/src/distance/mod.rs
    function: measure
    calls: dp_align::align
    commands: [distance]
    class: intrinsic
    justification: The command exists to show the edit distance of two texts.
  - file: crates/saidwhen/src/distance/mod.rs
    function: measure
    calls: dp_align::table::align
    commands: [distance]
    class: intrinsic
    justification: Costs that depend on the symbols, and transposition, need the weighted recurrence.
  - file: crates/saidwhen/src/distance/mod.rs
    function: measure
    calls: dp_align::table::fill
    commands: [distance]
    class: intrinsic
    justification: The user asked to see the table itself.
  - file: crates/saidwhen/src/find/window.rs
    function: Window::search
    calls: dp_align::search::find
    commands: [find]
    class: intrinsic
    justification: Finding a phrase within k edits is edit distance by definition.
  - file: crates/spell/src/channel.rs
    function: Channel::learn
    calls: dp_align::table::align
    commands: [spell]
    class: intrinsic
    justification: The slips of a typo are its edit script, by definition.
  - file: crates/saidwhen/src/arrays.rs
    function: forced_align
    calls: forced_align::align
    commands: [saidwhen.forced_align]
    class: intrinsic
    justification: The caller asks for a CTC alignment of their own emissions.
  - file: crates/saidwhen/src/arrays.rs
    function: dtw
    calls: whisper_dtw::dtw
    commands: [saidwhen.dtw]
    class: intrinsic
    justification: The caller asks for the warping path of their own cost matrix.
  - file: crates/aligner/src/engine/ctc/timing.rs
    function: search
    calls: forced_align::align
    commands: [align]
    class: intrinsic
    justification: Finding when known letters were said in CTC emissions is Viterbi by definition.
  - file: crates/aligner/src/engine/whisper/batch.rs
    function: Batch::hear
    calls: whisper_dtw::spans
    commands: [align]
    class: intrinsic
    justification: Warping Whisper's attention is how known text gets its times.
  - file: crates/aligner/src/engine/whisper/recognition.rs
    function: timed_words
    calls: whisper_dtw::time_words
    commands: [align, transcribe]
    class: intrinsic
    justification: Warping Whisper's attention is how recognised words get their times.
  - file: crates/aligner/src/engine/whisper/guide.rs
    function: anchors
    calls: dp_align::align
    commands: [align]
    class: correctness-critical
    justification: Whisper hears 30 s at a time and cannot skip, so the transcript is first matched with what it recognised. A windowed matcher loses its place at a missing line.
  - file: crates/aligner/src/refine/phrases.rs
    function: Phrase::fit
    calls: forced_align::refine::boundaries
    commands: [align, transcribe]
    class: intrinsic
    justification: A boundary is defined as its mean over every way to lay the phones over the frames.
  - file: xtask/train-phones/src/main.rs
    function: fit
    calls: forced_align::refine::boundaries
    commands: [train.py]
    class: intrinsic
    justification: The phone network learns from its own alignments, in place of human time labels.
recurrences:
  - file: crates/aligner/src/refine/phrases.rs
    function: Phrase::scores
    justification: Raises a frame's score for a pause toward that frame's best. No frame reads another.
  - file: crates/transcript/src/tiers/layers.rs
    function: make_strict
    justification: Pushes each start a millisecond past the one before. There is one sequence, and no choice to trace back.
