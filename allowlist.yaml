# Where dynamic programming may run, and why. `cargo xtask check-dp` enforces it.
guarded:
  - dp_align::align
  - dp_align::align_chars
dp_free:
  - saidwhen-acoustic
  - saidwhen-normalize
  - saidwhen-retokenize
  - saidwhen-transcript
