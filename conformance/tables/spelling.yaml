# Strings one edit from a word of 9 letters, over 26 letters, before repeats are removed.
children:
  word: intention
  letter_removed: 9
  letter_added: 260     # 10 places × 26
  letter_replaced: 225  # 9 places × 25
  total: 494

# The words one edit from "acress", with transposition, and some that are further away.
candidates:
  typo: acress
  near: [access, acres, across, actress, caress, cress]
  far: [acre, address, actresses, cares, crest]
