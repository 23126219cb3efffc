//! Whisper's name for a language.

use acoustic::Whisper;
use acoustic::whisper::Language;

/// Whisper's code, and then ISO 639's other codes and the English names.
const LANGUAGES: &str = "\
    af afr afrikaans,am amh amharic,ar ara arb arabic,as asm assamese,az aze azj azerbaijani,\
    ba bak bashkir,be bel belarusian,bg bul bulgarian,bn ben bengali,bo bod tib tibetan,\
    br bre breton,bs bos bosnian,ca cat catalan,cs ces cze czech,cy cym wel welsh,da dan danish,\
    de deu ger german,el ell gre greek,en eng english,es spa spanish,et est ekk estonian,\
    eu eus baq basque,fa fas per pes persian,fi fin finnish,fo fao faroese,fr fra fre french,\
    gl glg galician,gu guj gujarati,ha hau hausa,haw hawaiian,he heb iw hebrew,hi hin hindi,\
    hr hrv croatian,ht hat haitian,hu hun hungarian,hy hye arm armenian,id ind indonesian,\
    is isl ice icelandic,it ita italian,ja jpn japanese,jw jv jav javanese,ka kat geo georgian,\
    kk kaz kazakh,km khm khmer,kn kan kannada,ko kor korean,la lat latin,lb ltz luxembourgish,\
    ln lin lingala,lo lao,lt lit lithuanian,lv lav lvs latvian,mg mlg malagasy,mi mri mao maori,\
    mk mkd mac macedonian,ml mal malayalam,mn mon khk mongolian,mr mar marathi,\
    ms msa may zsm malay,mt mlt maltese,my mya bur burmese,ne nep npi nepali,nl nld dut dutch,\
    nn nno nynorsk,no nor nb nob norwegian,oc oci occitan,pa pan punjabi,pl pol polish,\
    ps pus pashto,pt por portuguese,ro ron rum romanian,ru rus russian,sa san sanskrit,\
    sd snd sindhi,si sin sinhala,sk slk slo slovak,sl slv slovenian,sn sna shona,so som somali,\
    sq sqi alb albanian,sr srp serbian,su sun sundanese,sv swe swedish,sw swa swh swahili,\
    ta tam tamil,te tel telugu,tg tgk tajik,th tha thai,tk tuk turkmen,tl tgl fil tagalog,\
    tr tur turkish,tt tat tatar,uk ukr ukrainian,ur urd urdu,uz uzb uzn uzbek,vi vie vietnamese,\
    yi yid ydd yiddish,yo yor yoruba,yue cantonese,zh zho chi cmn chinese mandarin yue cantonese";

/// The model's language for a code or name, such as `es`, `spa`, `es-MX` or `Spanish`.
pub(crate) fn language(model: &Whisper, name: &str) -> Result<Language, acoustic::Error> {
    codes(name).find_map(|code| model.language(code).ok()).map_or_else(|| model.language(name), Ok)
}

/// Best first: only the newest models tell Cantonese from Chinese.
fn codes(name: &str) -> impl Iterator<Item = &'static str> + '_ {
    let name = name.split(['-', '_']).next().unwrap_or(name).trim();
    let entries = LANGUAGES.split(',').map(|entry| entry.split(' '));
    entries
        .filter(move |names| names.clone().any(|known| known.eq_ignore_ascii_case(name)))
        .filter_map(|mut names| names.next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_known_by_any_of_its_names() {
        for (name, code) in [("spa", "es"), ("PT_br", "pt"), ("German", "de"), ("cmn", "zh")] {
            assert!(codes(name).eq([code]), "{name}");
        }
        assert!(codes("yue").eq(["yue", "zh"]));
        assert_eq!(codes("tlh").count() + codes("").count(), 0);
    }

    #[test]
    fn no_other_name_has_two_meanings() {
        assert_eq!(LANGUAGES.split(',').count(), 100);
        let twice = LANGUAGES.split([',', ' ']).filter(|name| codes(name).count() != 1);
        assert!(twice.eq(["yue", "cantonese"].repeat(2)));
    }
}
