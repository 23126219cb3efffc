//! Candidates and the noisy channel.

use serde_yaml::Value;
use spell::keyboard::are_neighbours;
use spell::{Channel, Slip, Vocabulary};

fn reference() -> Value {
    serde_yaml::from_str(include_str!("../../tables/spelling.yaml")).unwrap()
}

#[test]
fn one_edit_children_are_counted() {
    let expected = &reference()["children"];
    let children = spell::one_edit(expected["word"].as_str().unwrap(), &('a'..='z').collect());
    let count = |is: fn(&Slip) -> bool| children.iter().filter(|(_, slip)| is(slip)).count();
    // A child with a letter removed is a word into which the typist inserted one.
    assert_eq!(expected["letter_removed"], count(|slip| matches!(slip, Slip::Insertion { .. })));
    assert_eq!(expected["letter_added"], count(|slip| matches!(slip, Slip::Deletion { .. })));
    assert_eq!(
        expected["letter_replaced"],
        count(|slip| matches!(slip, Slip::Substitution { .. }))
    );
    assert_eq!(expected["total"], count(|slip| !matches!(slip, Slip::Transposition { .. })));
}

#[test]
fn acress_has_six_candidates() {
    let case = &reference()["candidates"];
    let words = |key: &str| case[key].as_sequence().unwrap().iter().map(|w| w.as_str().unwrap());
    let vocabulary: Vocabulary =
        words("near").chain(words("far")).map(|word| (word, 1.0)).collect();
    let mut found = vocabulary.candidates(case["typo"].as_str().unwrap(), &Channel::default());
    assert!((found.iter().map(|c| c.probability).sum::<f64>() - 1.0).abs() < 1e-12);
    found.sort_by(|a, b| a.word.cmp(&b.word));
    assert_eq!(Vec::from_iter(found.iter().map(|c| &c.word)), Vec::from_iter(words("near")));
}

#[test]
fn each_matrix_learns_the_slip_that_candidates_look_up() {
    for meant in ["actress", "cress", "caress", "across"] {
        let mut channel = Channel::default();
        assert!(channel.learn("acress", meant, 20.0));
        for (word, slip) in spell::one_edit("acress", &('a'..='z').collect()) {
            let gain = channel.probability(slip) - Channel::default().probability(slip);
            // Twenty sightings weigh as much as the keyboard's guess.
            assert!(
                if word == meant { (0.48..0.5).contains(&gain) } else { gain <= 0.0 },
                "{slip:?}"
            );
        }
    }
    assert!(!Channel::default().learn("cat", "elephant", 1.0));
}

#[test]
fn a_key_has_the_neighbours_that_touch_it() {
    let around = |key| String::from_iter(('a'..='z').filter(|&other| are_neighbours(key, other)));
    assert_eq!(
        [around('s'), around('P'), around('b'), around('é')],
        ["adeswxz", "lop", "bghnv", ""]
    );
}
