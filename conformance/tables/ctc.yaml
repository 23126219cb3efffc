# CTC forced alignment. `scores` has a row of log scores for each frame; `blank` defaults to 0.
# Each case has `labels` and `score`, or else a phrase of its `error`.
- name: tied predecessors take the blank, and never the worse path A B B
  scores: [[-4, -1, -4], [-2, -2, -5], [-6, -6, -1]]
  targets: [1, 2]
  labels: [1, 0, 2]
  score: -4
- name: when all paths tie, the path moves on earliest
  scores: [[-1, -1, -1], [-1, -1, -1], [-1, -1, -1], [-1, -1, -1]]
  targets: [1, 2]
  labels: [1, 2, 0, 0]
  score: -4
- name: b o o k needs a blank between its repeats
  scores: [[-9, 0, 0, 0], [-9, 0, 0, 0], [-9, 0, 0, 0], [-9, 0, 0, 0], [-9, 0, 0, 0]]
  targets: [1, 2, 2, 3]
  labels: [1, 2, 0, 2, 3]
  score: -9
- name: b o o k does not fit in four frames
  scores: [[-9, 0, 0, 0], [-9, 0, 0, 0], [-9, 0, 0, 0], [-9, 0, 0, 0]]
  targets: [1, 2, 2, 3]
  error: 5 frames are needed (4 tokens, and 1 for blanks between repeats), but 4 were given
- name: the blank may be the last class
  scores: [[-5, -5, -1], [-1, -5, -5], [-1, -5, -2], [-5, -1, -5]]
  blank: 2
  targets: [0, 1]
  labels: [2, 0, 0, 1]
  score: -4
- name: the best frames alone do not spell the targets
  scores: [[-3, -2, -1], [-3, -1, -2], [-1, -4, -3]]
  targets: [1, 2]
  labels: [1, 2, 0]
  score: -5
- name: no targets is all blanks
  scores: [[-2, 0], [-3, 0]]
  targets: []
  labels: [0, 0]
  score: -5
- name: minus infinity rules a class out
  scores: [[-7, -.inf], [-.inf, -7], [0, -.inf]]
  targets: [1]
  labels: [0, 1, 0]
  score: -14
- name: minus infinity can rule every path out
  scores: [[0, -.inf], [0, -.inf]]
  targets: [1]
  error: probability zero
- name: NaN is refused
  scores: [[0, 0], [0, .nan]]
  targets: [1]
  error: class 1 in frame 1 is NaN
- name: a target must be a class
  scores: [[0, 0]]
  targets: [2]
  error: only 2 classes
- name: a target must not be the blank
  scores: [[0, 0]]
  targets: [0]
  error: is the blank
