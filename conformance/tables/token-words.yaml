# Whisper's tokens as words. `|` parts tokens, and %XX is one byte. Each word is its text, how many
# tokens it has, and which of them are spoken.
- tokens: " caf|%C3|%A9| ok|%E3| then| go"
  words: [[café, 3, [0, 3]], ["ok\uFFFD", 2, [0, 2]], [then, 1, [0, 1]], [go, 1, [0, 1]]]
- tokens: "はい|。|次"
  words: [[はい。, 2, [0, 1]], [次, 1, [0, 1]]]
- tokens: "%E6%AC|%A1%E3|%81%AF|何"
  words: [[次は, 3, [0, 3]], [何, 1, [0, 1]]]
- tokens: "彼|「|はい|」|と"
  words: [[彼, 1, [0, 1]], [「はい」, 3, [1, 2]], [と, 1, [0, 1]]]
- tokens: "我|用|py|thon|,|写"
  words: [[我, 1, [0, 1]], [用, 1, [0, 1]], ["python,", 3, [0, 2]], [写, 1, [0, 1]]]
- tokens: " 안녕|하세요| 여러분"
  words: [[안녕하세요, 2, [0, 2]], [여러분, 1, [0, 1]]]
- tokens: ' He| said|,| "|don|''t|."'
  words: [[He, 1, [0, 1]], ["said,", 2, [0, 1]], ['"don''t."', 4, [1, 3]]]
- tokens: " well|-|known| 3|.|5|%25| &| up"
  words: [[well-known, 3, [0, 3]], [3.5%, 4, [0, 4]], ["&", 1, [0, 1]], [up, 1, [0, 1]]]
- tokens: " dit| «| oui| »| !| Bon"
  words: [[dit, 1, [0, 1]], [«oui»!, 4, [1, 2]], [Bon, 1, [0, 1]]]
- tokens: " „|ja|“| sagt"
  words: [[„ja“, 3, [1, 2]], [sagt, 1, [0, 1]]]
- tokens: " ...|!"
  words: [["...!", 2, [0, 2]]]
