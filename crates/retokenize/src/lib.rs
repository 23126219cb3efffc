//! Maps words to another tokenizer's tokens, by span-join.
