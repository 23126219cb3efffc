# Jaro-Winkler similarity to three places, and whether the words match at the threshold 0.85.
- { a: gonna,     b: gona,      similarity: 0.953, matches: true }
- { a: went,      b: wen,       similarity: 0.942, matches: true }
- { a: yesterday, b: yestarday, similarity: 0.931, matches: true }
- { a: mhm,       b: mmhm,      similarity: 0.825, matches: false }
- { a: he,        b: she,       similarity: 0.000, matches: false }
- { a: the,       b: da,        similarity: 0.000, matches: false }
- { a: cat,       b: dog,       similarity: 0.000, matches: false }
# Different words that match all the same.
- { a: the,       b: they,      similarity: 0.942, matches: true }
- { a: his,       b: this,      similarity: 0.917, matches: true }
- { a: "no",      b: not,       similarity: 0.911, matches: true }
- { a: can,       b: "can't",   similarity: 0.907, matches: true }
- { a: thirty,    b: thirteen,  similarity: 0.892, matches: true }
