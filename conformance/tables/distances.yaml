# Distances between words, character by character, under each of the aligner's costs:
# unit (1/1/1), two (gap 1, substitution 2) and sclite (gap 3, substitution 4).
distances:
  - { source: intention, target: execution, unit: 5, two: 8, sclite: 18 }
  - { source: cat,       target: cats,      unit: 1, two: 1, sclite: 3 }
  - { source: int,       target: "",        unit: 3, two: 3, sclite: 9 }
  - { source: "",        target: ex,        unit: 2, two: 2, sclite: 6 }
  - { source: teh,       target: the,       unit: 2, two: 2, sclite: 6 }
  - { source: ca,        target: abc,       unit: 3, two: 3, sclite: 9 }
  - { source: kitten,    target: sitting,   unit: 3, two: 5, sclite: 11 }

# Paths from intention to execution (d delete, i insert, s substitute, _ match), and their costs.
# Both are cheapest under unit costs; only the first is when a substitution costs 2.
paths:
  - { path: "dss_is____", unit: 5, two: 8 }
  - { path: "sssss____",  unit: 5, two: 10 }

# Word error rate divides by the reference's length, so it can pass 100%.
error_rates:
  - reference:  a b c d e f g h i j k l m
    hypothesis: A B C d f g h X Y Z i j K L M
    counts: { matches: 6, substitutions: 6, deletions: 1, insertions: 3 }
    percent: 76.9
  - reference:  a
    hypothesis: x y z
    counts: { matches: 0, substitutions: 1, deletions: 0, insertions: 2 }
    percent: 300.0
