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
  - utr::auto::chain::explain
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
    class: intrinsic
    justification: Comparing two independent word sequences is edit distance by definition.
  - file: crates/wer/src/score.rs
    function: count_errors
    calls: dp_align::distance
    class: intrinsic
    justification: An error count is an edit distance.
  - file: crates/wer/src/sclite/pair.rs
    function: align_graphs
    calls: dp_align::lattice::align
    class: intrinsic
    justification: Choosing among alternations while comparing two texts is edit distance over word graphs.
  - file: crates/utr/src/global.rs
    function: matches
    calls: dp_align::align
    class: correctness-critical
    justification: One alignment of the whole file, because a windowed matcher lets early utterances starve later ones of tokens.
  - file: crates/utr/src/auto/network.rs
    function: Network::read
    calls: utr::auto::chain::explain
    class: correctness-critical
    justification: Summing over every way that an utterance could lie in time places crossing speech, which a monotonic alignment cannot represent.
  - file: crates/saidwhen/src/distance/mod.rs
    function: measure
    calls: dp_align::align
    class: intrinsic
    justification: The command exists to show the edit distance of two texts.
  - file: crates/saidwhen/src/distance/mod.rs
    function: measure
    calls: dp_align::table::align
    class: intrinsic
    justification: Costs that depend on the symbols, and transposition, need the weighted recurrence.
  - file: crates/saidwhen/src/distance/mod.rs
    function: measure
    calls: dp_align::table::fill
    class: intrinsic
    justification: The user asked to see the table itself.
  - file: crates/saidwhen/src/find/window.rs
    function: Window::search
    calls: dp_align::search::find
    class: intrinsic
    justification: Finding a phrase within k edits is edit distance by definition.
  - file: crates/spell/src/channel.rs
    function: Channel::learn
    calls: dp_align::table::align
    class: intrinsic
    justification: A typo and its correction share no index; the slips are their edit script.
  - file: crates/saidwhen/src/arrays.rs
    function: forced_align
    calls: forced_align::align
    class: intrinsic
    justification: The caller asks for a CTC alignment of their own emissions.
  - file: crates/aligner/src/refine/phrases.rs
    function: Phrase::fit
    calls: forced_align::refine::boundaries
    class: intrinsic
    justification: Where one sound ends and the next begins is known only from the audio; no index or span holds it.
  - file: xtask/train-prior/src/main.rs
    function: first_pass
    calls: forced_align::align
    class: intrinsic
    justification: The prior is trained from CTC spans in place of human time labels.
  - file: crates/aligner/src/engine/ctc/timing.rs
    function: search
    calls: forced_align::align
    class: intrinsic
    justification: Finding when known letters were said in CTC emissions is Viterbi by definition.
  - file: crates/aligner/src/engine/whisper/batch.rs
    function: Batch::hear
    calls: whisper_dtw::spans
    class: intrinsic
    justification: Warping Whisper's attention is how known text gets its times.
  - file: crates/aligner/src/engine/whisper/recognition.rs
    function: timed_words
    calls: whisper_dtw::time_words
    class: intrinsic
    justification: Warping Whisper's attention is how recognised words get their times.
  - file: crates/aligner/src/engine/whisper/guide.rs
    function: anchors
    calls: dp_align::align
    class: correctness-critical
    justification: Whisper hears 30 s at a time and cannot skip, so the transcript is first matched with what it recognised; a windowed matcher loses its place at a missing line.
  - file: crates/saidwhen/src/arrays.rs
    function: dtw
    calls: whisper_dtw::dtw
    class: intrinsic
    justification: The caller asks for the warping path of their own cost matrix.
