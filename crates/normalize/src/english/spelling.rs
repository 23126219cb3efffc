//! British spellings, made American.
//!
//! Both sides of a score go through this, so a rule that reaches too far shows only in alignments.
//! What matters is that no two words with different sounds come out the same.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

/// `our` becomes `or` after each of these.
const OUR: &str = "arb ard arm behavi cand clam col demean endeav fav ferv flav harb hon hum lab \
    neighb od parl ranc rig rum savi sav splend succ tum val vap vig";
/// `re` becomes `er`.
const RE: &str = "calib cent fib lit lust meag met mit och sab scept sepulch somb spect theat";
/// A last `l` is not doubled before an ending.
const SINGLE_L: &str = "cancel channel chisel counsel dial duel equal fuel funnel grovel initial \
    jewel label level libel marshal marvel medal model panel pedal pencil quarrel ravel rival \
    shovel signal spiral stencil swivel total tunnel wool";
/// Parts of words, each before what it becomes. `^` is the start of a word, and `$` its end.
const PARTS: &str = "\
    defence defense,offence offense,licence license,pretence pretense,practis practic,\
    cataloguing cataloging,catalogued cataloged,catalogue catalog,dialogue dialog,analogue analog,\
    lyse lyze,lysing lyzing,manoeuvred maneuvered,manoeuvre maneuver,manoeuvr maneuver,\
    haem hem,aemi emi,paed ped,anaesth anesth,gynaec gynec,faec fec,archaeo archeo,palaeo paleo,\
    mediaeval medieval,caesarean cesarean,^oesoph esoph,^oestr estr,oedema edema,foet fet,rhoea rhea,\
    pnoea pnea,coeliac celiac,homoeo homeo,sulph sulf,sceptic skeptic,artefact artifact,\
    programme$ program,programmes programs,gramme$ gram,grammes grams,jewellery jewelry,\
    ^grey gray,^tyre tire,cheque check,^plough plow,mould mold,^moult molt,moustache mustache,\
    pyjama pajama,aluminium aluminum,aeroplane airplane,^kerb$ curb,^kerbs curbs,storey$ story,\
    storeys stories,draught draft,^cosy cozy,^cosier cozier,dgement dgment,ageing aging,\
    enrol$ enroll,enrols enrolls,enrolment enrollment,fulfil$ fulfill,fulfils fulfills,\
    fulfilment fulfillment,instalment installment,distil$ distill,instil$ instill,skilful skillful,\
    wilful willful,yoghurt yogurt,doughnut donut,^gaol jail,omelette omelet";
/// Words that end in one of these, and then `ise`, are spelt so everywhere.
const ALWAYS_ISE: &str = "a o u w v pr sp conc exc exerc inc prec circumc exorc franch advert chast \
    expert mort treat pract prom prem dem surm sunr merchand parad";

const QUAD_BITS: u32 = 14;

struct Rule {
    american: String,
    starts_word: bool,
    ends_word: bool,
}

struct Rules {
    finder: Option<AhoCorasick>,
    /// By the finder's pattern.
    rules: Vec<Rule>,
    /// By [`quads`], whether a pattern ends so. That clears most words far sooner than the finder.
    endings: Vec<bool>,
}

/// A hash of each four bytes in a row.
fn quads(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let hash =
        |quad: &[u8; 4]| u32::from_le_bytes(*quad).wrapping_mul(0x9e37_79b9) >> (32 - QUAD_BITS);
    text.as_bytes().array_windows().map(move |quad| hash(quad) as usize)
}

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let each = |stems: &'static str, endings: &'static [(&str, &str)]| {
        stems.split_whitespace().flat_map(move |stem| {
            endings.iter().map(move |(old, new)| (format!("{stem}{old}"), format!("{stem}{new}")))
        })
    };
    let parts = PARTS.split(',').filter_map(|pair| pair.split_once(' '));
    let (british, rules): (Vec<String>, _) = each(OUR, &[("our", "or")])
        .chain(each(RE, &[("re$", "er"), ("res$", "ers"), ("red$", "ered"), ("ring$", "ering")]))
        .chain(each(SINGLE_L, &[("le", "e"), ("ling", "ing"), ("lo", "o"), ("list", "ist")]))
        .chain(parts.map(|(old, new)| (old.to_owned(), new.to_owned())))
        .map(|(old, american)| {
            let rule =
                Rule { american, starts_word: old.starts_with('^'), ends_word: old.ends_with('$') };
            (old.trim_matches(['^', '$']).to_owned(), rule)
        })
        .unzip();
    let mut endings = vec![false; 1 << QUAD_BITS];
    british.iter().filter_map(|it| quads(it).next_back()).for_each(|quad| endings[quad] = true);
    let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(british).ok();
    Rules { finder, rules, endings }
});

/// `word` is in lower case.
pub(super) fn american(word: &str) -> Cow<'_, str> {
    let mut spelt = Cow::Borrowed(word);
    let length = word.strip_suffix("'s").unwrap_or(word).len();
    if let Some(at) = ise(&word[..length]) {
        spelt.to_mut().replace_range(at..=at, "z");
    }
    let Rules { finder, rules, endings } = &*RULES;
    let Some(finder) = finder.as_ref().filter(|_| quads(word).any(|quad| endings[quad])) else {
        return spelt;
    };
    // From the end, so that the places of the others hold.
    for found in Vec::from_iter(finder.find_iter(word)).into_iter().rev() {
        let rule = &rules[found.pattern()];
        if (!rule.starts_word || found.start() == 0) && (!rule.ends_word || found.end() == length) {
            spelt.to_mut().replace_range(found.range(), &rule.american);
        }
    }
    spelt
}

/// Where the `s` of a British `-ise` is.
fn ise(word: &str) -> Option<usize> {
    const ENDINGS: [&str; 11] =
        ["e", "es", "ed", "er", "ers", "ing", "able", "ably", "ation", "ations", "ational"];
    let at = word.as_bytes().windows(2).rposition(|pair| pair == b"is").filter(|&at| at >= 3)?;
    let is_always = || ALWAYS_ISE.split_whitespace().any(|end| word[..at].ends_with(end));
    (ENDINGS.contains(&&word[at + 2..]) && !is_always()).then_some(at + 1)
}
