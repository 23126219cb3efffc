# The whole table from intention (down) to execution (across). Cell (i, j) is the distance from
# the first i letters of one to the first j of the other. A gap costs 1.
- source: intention
  target: execution
  substitution: 1
  cells:
    #       e   x   e   c   u   t   i   o   n
    - [ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9]
    - [ 1,  1,  2,  3,  4,  5,  6,  6,  7,  8]  # i
    - [ 2,  2,  2,  3,  4,  5,  6,  7,  7,  7]  # n
    - [ 3,  3,  3,  3,  4,  5,  5,  6,  7,  8]  # t
    - [ 4,  3,  4,  3,  4,  5,  6,  6,  7,  8]  # e
    - [ 5,  4,  4,  4,  4,  5,  6,  7,  7,  7]  # n
    - [ 6,  5,  5,  5,  5,  5,  5,  6,  7,  8]  # t
    - [ 7,  6,  6,  6,  6,  6,  6,  5,  6,  7]  # i
    - [ 8,  7,  7,  7,  7,  7,  7,  6,  5,  6]  # o
    - [ 9,  8,  8,  8,  8,  8,  8,  7,  6,  5]  # n
- source: intention
  target: execution
  substitution: 2
  cells:
    #       e   x   e   c   u   t   i   o   n
    - [ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9]
    - [ 1,  2,  3,  4,  5,  6,  7,  6,  7,  8]  # i
    - [ 2,  3,  4,  5,  6,  7,  8,  7,  8,  7]  # n
    - [ 3,  4,  5,  6,  7,  8,  7,  8,  9,  8]  # t
    - [ 4,  3,  4,  5,  6,  7,  8,  9, 10,  9]  # e
    - [ 5,  4,  5,  6,  7,  8,  9, 10, 11, 10]  # n
    - [ 6,  5,  6,  7,  8,  9,  8,  9, 10, 11]  # t
    - [ 7,  6,  7,  8,  9, 10,  9,  8,  9, 10]  # i
    - [ 8,  7,  8,  9, 10, 11, 10,  9,  8,  9]  # o
    - [ 9,  8,  9, 10, 11, 12, 11, 10,  9,  8]  # n
