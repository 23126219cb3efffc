# Cheapest paths that step right, down or diagonally, as (row, column). Read backwards, a tie goes
# to the diagonal, then to the row above.
- { name: one cell, cost: [[4]], total: 4, path: [[0, 0]] }
- { name: one row, cost: [[1, 2, 3]], total: 6, path: [[0, 0], [0, 1], [0, 2]] }
- { name: one column, cost: [[1], [2], [3]], total: 6, path: [[0, 0], [1, 0], [2, 0]] }
- name: a plain diagonal
  cost: [[0, 9, 9], [9, 0, 9], [9, 9, 0]]
  total: 0
  path: [[0, 0], [1, 1], [2, 2]]
- name: a long token
  cost: [[1, 7, 7, 7, 7], [7, 1, 1, 1, 7], [7, 7, 7, 7, 1]]
  total: 5
  path: [[0, 0], [1, 1], [1, 2], [1, 3], [2, 4]]
- name: more tokens than frames
  cost: [[1, 5], [1, 5], [5, 1], [5, 1]]
  total: 4
  path: [[0, 0], [1, 0], [2, 1], [3, 1]]
- name: negative costs make a detour worth while
  cost: [[-1, -2], [-1, -1]]
  total: -4
  path: [[0, 0], [0, 1], [1, 1]]
- name: all tied
  cost: [[0, 0, 0], [0, 0, 0]]
  total: 0
  path: [[0, 0], [0, 1], [1, 2]]
- name: above and left tie, and beat the diagonal
  cost: [[0, -1], [-1, 0]]
  total: -1
  path: [[0, 0], [0, 1], [1, 1]]
- name: the diagonal and above tie, and beat the left
  cost: [[0, 0], [5, 0]]
  total: 0
  path: [[0, 0], [1, 1]]
