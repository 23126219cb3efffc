# Distances at unit costs: without transposition, by optimal string alignment, and by
# Lowrance and Wagner's recurrence.
- { source: teh,       target: the,       levenshtein: 2, osa: 1, damerau: 1 }
- { source: ca,        target: abc,       levenshtein: 3, osa: 3, damerau: 2 }
- { source: ca,        target: ac,        levenshtein: 2, osa: 1, damerau: 1 }
- { source: ac,        target: abc,       levenshtein: 1, osa: 1, damerau: 1 }
- { source: abc,       target: ca,        levenshtein: 3, osa: 3, damerau: 2 }
- { source: abcdef,    target: badcfe,    levenshtein: 4, osa: 3, damerau: 3 }
- { source: aba,       target: bab,       levenshtein: 2, osa: 2, damerau: 2 }
- { source: intention, target: execution, levenshtein: 5, osa: 5, damerau: 5 }
- { source: cat,       target: cats,      levenshtein: 1, osa: 1, damerau: 1 }
- { source: int,       target: "",        levenshtein: 3, osa: 3, damerau: 3 }
- { source: "",        target: ex,        levenshtein: 2, osa: 2, damerau: 2 }
