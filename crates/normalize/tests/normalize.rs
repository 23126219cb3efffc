//! What each normaliser makes equal, and what it keeps apart.

use normalize::{Normalizer, Preset, RuleError, mixed, parse_substitutions, spoken_forms};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn text(preset: Preset, input: &str) -> String {
    Normalizer::new(preset).words(input).join(" ")
}

#[track_caller]
fn assert_all(preset: Preset, cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        assert_eq!(text(preset, input), *expected, "from `{input}`");
    }
}

#[test]
fn basic_drops_only_what_is_not_said() {
    assert_all(
        Preset::Basic,
        &[
            ("ten\u{a0}green\t  bottles\r\n", "ten green bottles"),
            ("«Hello», (WORLD)! - ...", "hello world"),
            ("3.5 -4 (−4). .5 5% -$3 1,000.", "3.5 -4 -4 .5 5% -$3 1,000"),
            ("We’re were well-known", "we're were well-known"),
            ("wait...5 no—yes so--then", "wait 5 no yes so then"),
            ("cafe\u{301} CAFÉ Straße ΟΔΟΣ", "café café strasse οδοσ"),
            ("हिंदी। น้ำ مَرْحَبًا، می\u{200c}روم", "हिंदी น้ำ مَرْحَبًا می\u{200c}روم"),
            ("你好，世界。涨了3.5%！", "你好世界涨了3.5%"),
            ("C++ C# AT&T & <unk>", "c++ c# at&t & <unk>"),
        ],
    );
}

#[test]
fn english_writes_amounts_one_way() {
    assert_all(
        Preset::English,
        &[
            ("twenty twenty", "2020"),
            ("two thousand and twenty", "2020"),
            ("nineteen oh five", "1905"),
            ("the nineteen nineties, the 1990's", "the 1990s the 1990s"),
            ("twenty-first 21st one hundred and twelfth", "21st 21st 112th"),
            ("a hundred forty two point eight per cent", "142.8%"),
            ("twelve hundred, 1,200", "1200 1200"),
            ("$1.5 million, one and a half million dollars", "$1500000 $1500000"),
            ("two dollars and five cents, $2.05, fifty cents, $.50", "$2.05 $2.05 $0.50 $0.50"),
            ("5 hundred thousand euros", "€500000"),
            ("two hundred and fifty thousand three hundred", "250300"),
            ("minus four, -4, five minus four", "-4 -4 5 minus 4"),
            ("covid-19 q3 5g 3-4%", "covid 19 q 3 5 g 3 4%"),
        ],
    );
}

#[test]
fn english_keeps_neighbouring_numbers_apart() {
    assert_all(
        Preset::English,
        &[
            ("one two three", "1 2 3"),
            ("twenty, one", "20 1"),
            ("one hundred and two hundred", "100 and 200"),
            ("one thousand two thousand", "1000 2000"),
            ("one million and two million", "1000000 and 2000000"),
            ("fifteen twenty percent", "15 20%"),
            ("1,5 1.5 15 007 7 3.10 3.1 1/2 1:2", "1,5 1.5 15 007 7 3.10 3.1 1/2 1:2"),
            ("2020 million", "2020 1000000"),
            ("9007199254740993", "9007199254740993"),
        ],
    );
}

#[test]
fn english_expands_contractions_and_drops_fillers() {
    assert_all(
        Preset::English,
        &[
            ("Um, we can't; they'd've won't've", "we can not they would have will not have"),
            ("It's Ann's café, Mr. Lee", "it is ann's cafe mister lee"),
            ("so <unk> we [door slams] left", "so we left"),
            ("if a < b and c > d", "if a < b and c > d"),
            ("R&D is gonna re-open", "r and d is going to re open"),
        ],
    );
}

#[test]
fn rules_work_on_whole_words() {
    let rules = parse_substitutions("# names\r\nNew York => NYC\n\nnew\tnovel\nerm,um\n").unwrap();
    let normalizer =
        Normalizer::new(Preset::Basic).substituting(rules).ignoring(["Um", "you know"]);
    let words = normalizer.words("Erm, new York, you know, has a new umbrella you knew");
    assert_eq!(words.join(" "), "nyc has a novel umbrella you knew");
    assert_eq!(parse_substitutions("a => b\ncolour color"), Err(RuleError::Malformed(2)));
}

#[test]
fn a_glm_file_is_refused() {
    for text in [
        ";; English rules\nok => okay\n",
        "* name \"en.glm\"\n",
        "i'm => i'm / i am\n",
        "I'M => {I'M/I AM}\n",
        "[OK] => [OKAY] / [ ] __ [ ]\n",
    ] {
        assert_eq!(parse_substitutions(text), Err(RuleError::Glm(1)), "{text}");
    }
    assert_eq!(parse_substitutions("one half => 1/2\n;;\n").unwrap().len(), 1);
}

#[test]
fn words_that_look_like_fillers_are_kept() {
    assert_all(
        Preset::English,
        &[
            ("cut it to 30 mm", "cut it to 30 mm"),
            ("thirty mm, 30mm or 2.5 MM", "30 mm 30 mm or 2.5 mm"),
            ("the ER, an er, THE ER", "the er an er the er"),
            ("went to ER at UM", "went to er at um"),
            ("Um, two, mm, I er think the, er, end", "2 i think the end"),
            ("UM I ER THINK", "i think"),
            ("it is 30 mm-hmm", "it is 30"),
        ],
    );
}

#[test]
fn times_equal_their_words() {
    for (written, said) in [
        ("9:15", "nine fifteen"),
        ("at 09:05, one left", "at nine oh five, one left"),
        ("9:20 one", "nine twenty, one"),
        ("9:00", "nine o'clock"),
        ("9:00 a.m.", "nine AM"),
        ("12:45pm", "twelve forty-five p m"),
        ("19:30", "nineteen thirty"),
    ] {
        assert_eq!(text(Preset::English, written), text(Preset::English, said));
    }
    assert_ne!(text(Preset::English, "9:15"), text(Preset::English, "9:50"));
}

#[test]
fn british_spellings_equal_american_ones() {
    assert_all(
        Preset::English,
        &[
            ("colour unfavourable neighbour's", "color unfavorable neighbor's"),
            (
                "organised organisation's analyse colourise",
                "organized organization's analyze colorize",
            ),
            ("centre centred kilometres manoeuvring", "center centered kilometers maneuvering"),
            ("travelled counsellor jewellery marvellous", "traveled counselor jewelry marvelous"),
            ("paediatric anaemia haemorrhage", "pediatric anemia hemorrhage"),
            ("grey tyres programme licence practise", "gray tires program license practice"),
            ("criticise minimise summarise", "criticize minimize summarize"),
        ],
    );
    let same = "our hour pour surprise exercise otherwise promise advise rise noise martyred \
        programmed programmer acre filled axes cancellation analysis";
    assert_eq!(text(Preset::English, same), Vec::from_iter(same.split_whitespace()).join(" "));
}

#[test]
fn turkish_has_two_letters_i() {
    assert_eq!(
        text(Preset::Basic, "İzmir I\u{307}zmir i\u{307}zmir Irmak"),
        "izmir izmir izmir irmak"
    );
    let turkish =
        Normalizer::new(Preset::Basic).in_language(Some(&"tr-TR".into())).ignoring(["IŞIK"]);
    assert_eq!(turkish.words("İzmir'de Irmak ışık I\u{307}L"), ["izmir'de", "ırmak", "il"]);
}

#[test]
fn mixed_units_keep_their_marks() {
    assert!(mixed("ที่abc好").eq(["ที่", "abc", "好"]));
}

#[test]
fn the_likeliest_spoken_form_comes_first() {
    for (word, expected) in [
        ("1465,", "fourteen sixty five"),
        ("2005", "two thousand five"),
        ("1,465", "one thousand four hundred sixty five"),
        ("-3.5%", "minus three point five percent"),
        ("$1", "one dollar"),
        ("$2.5M", "two point five million dollars"),
        ("£3bn-plus", "three billion pounds plus"),
        ("5km", "five kilometers"),
        ("4K", "four k"),
        ("www.example.com.", "double u double u double u dot example dot com"),
        ("ann@example.org", "ann at example dot org"),
        ("U.S.", "u s"),
        ("22nd", "twenty second"),
        ("1980s", "nineteen eighties"),
        ("10:05", "ten oh five"),
        ("3/4", "three quarters"),
        ("R&D", "r and d"),
        ("Dr.", "doctor"),
        ("Søren's", "soren's"),
        ("anti-slavery", "anti slavery"),
        ("да", "да"),
    ] {
        assert_eq!(spoken_forms(word)[0], expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn none_splits_as_the_standard_library_does(input in "[a-cé \t\n\u{b}\u{1f}\u{a0}\u{3000}]{0,200}|[a-z]{60,140} [a-z]{0,70}") {
        let expected: Vec<&str> = input.split_whitespace().collect();
        prop_assert_eq!(Normalizer::new(Preset::None).words(&input), expected);
    }

    /// A number's words lead back to it, so different numbers never become equal.
    #[test]
    fn numbers_survive_being_spoken(digits in "[1-9][0-9]{0,14}|[1-9][01]{0,14}", fraction in "(\\.[0-9]{1,3})?") {
        let number = format!("{digits}{fraction}");
        prop_assert_eq!(text(Preset::English, &number), number.clone());
        let forms = spoken_forms(&number);
        for form in forms.iter().filter(|form| **form == forms[0] || form.contains(" and ")) {
            let read = text(Preset::English, form);
            // `eleven thirty` is more often a time than a year, so it stays two numbers.
            let is_early_year = number.len() == 4 && number.as_str() < "1300";
            prop_assert!(read == number || is_early_year, "{form}: {read}");
        }
    }

    #[test]
    fn any_text_gives_well_formed_words(input in "([-.,:/'$€%<>\\[\\]0-2a-tİ好—… ]|\\PC|one |point |hundred ){0,30}") {
        for preset in Preset::ALL {
            for word in Normalizer::new(preset).words(&input) {
                prop_assert!(!word.is_empty() && !word.contains(char::is_whitespace), "{word:?}");
            }
        }
        for form in spoken_forms(&input) {
            prop_assert!(!form.contains(|c: char| c.is_ascii_digit()) && !form.contains("  "), "{form}");
        }
    }
}
