//! Small files in each dialect, and what they must read as.

use transcript::{Document, Format, nist, parse};

use crate::{outline, read};

const RED_KITE: &str = "0.5-1.25: Red@0.5-0.75 kite.@0.75-1.25";

/// A format, a file, and its outline.
pub const SAMPLES: &[(Format, &str, &str)] = &[
    (Format::Text, "red kite\r\n\r\nblue\n", ": red kite\n:\n: blue"),
    (
        Format::Trn,
        ";; note\n(uh) { a / b }\t(ann-1)\n\n(ann-2)\n",
        "ann-1/ann: (uh) { a / b }\nann-2/ann:",
    ),
    (
        Format::Stm,
        "f A ann 0 1 <O,F0> red\nf A bo 1 2 <3 you\nf A bo 2 3 <o> <unk> <b>\nf A bo 3 4\n",
        "ann 0-1: red\nbo 1-2: <3 you\nbo 2-3: <unk> <b>\nbo 3-4:",
    ),
    (
        Format::Ctm,
        "f 1 0.75 0.5 kite. 0.9\ng 1 0.1 0.2 x\nf 1 0.5 0.25 Red\n",
        "0.5-1.25: Red@0.5-0.75 kite.@0.75-1.25\n0.1-0.3: x@0.1-0.3",
    ),
    (
        Format::Ctm,
        "f 1 * * <ALT_BEGIN>\nf 1 1 1 it\nf 1 * * <ALT>\nf 1 1 1 at\nf 1 * * <ALT>\nf 1 * * @\nf 1 * * <ALT_END>\nf 1 2 -0.01 is\n",
        "1-2: it@1-2 is@2-2",
    ),
    (
        Format::Ctm,
        "f 1 0 1 hi NA lex ann\nf 1 1 1 yes 0.5 lex bo\n",
        "ann 0-1: hi@0-1\nbo 1-2: yes@1-2",
    ),
    (
        Format::Nlp,
        "token|speaker|ts|endTs|punctuation|case|tags\n\"Red|1|0.5|0.75|||\nkite|1|||.|LC|[]\nYes|2|||||\n",
        "1 0.5-0.75: \"Red@0.5-0.75 kite.\n2: Yes",
    ),
    (
        Format::Csv,
        "Transcript\n\nID;Speaker;Start (s);End (s);Text\nu1;Ann;0,5;1,25;\"red; \"\"kite\"\"\"\n;;;;\nTotal;;0,5;1,25;\n",
        "u1/Ann 0.5-1.25: red; \"kite\"",
    ),
    (Format::Csv, "word,start_ms,end_ms\nRed,500,750\nkite.,750,1250\n", RED_KITE),
    (
        Format::Csv,
        "start,end,text\n0,2,red kite\n2,3,\"two\nlines\"\n",
        "0-2: red kite\n2-3: two lines",
    ),
    (Format::Csv, "onset,offset,text\n0:01.5,0:02,red kite\n", "1.5-2: red kite"),
    (Format::Csv, "u1,red kite\nu2,\n", "u1: red kite\nu2:"),
    (Format::Tsv, "start\tend\ttext\n0\t2500\tred kite\n", "0-2.5: red kite"),
    (
        Format::Tsv,
        "client_id\tpath\tsentence\nx\ta.mp3\t\"Red kite\nx\tb.mp3\tblue\n",
        "a: \"Red kite\nb: blue",
    ),
    (Format::Tsv, "0.5\t1.25\tred kite\n", "0.5-1.25: red kite"),
    (
        Format::JsonLines,
        "{\"audio_filepath\":\"x/1.wav\",\"text\":\"red\",\"duration\":2}\n\n{\"audio_filepath\":\"y/1.wav\",\"text\":\"blue\",\"offset\":1.5,\"duration\":1}\n",
        "x/1 0-2: red\ny/1-1500 1.5-2.5: blue",
    ),
    (Format::Json, r#"{"id":7,"text":"red"} {"id":8,"text":""}"#, "7: red\n8:"),
    // openai-whisper, and Python's NaN
    (
        Format::Json,
        r#"{"text":" A well-known NaN","segments":[{"id":0,"start":0,"end":2.5,"text":" A well-known NaN","tokens":[1,2],"avg_logprob":NaN,"words":[
        {"word":" A","start":0,"end":0.5,"probability":0.9},{"word":" well","start":0.5,"end":1},{"word":"-known","start":1,"end":1.5},{"word":" NaN","start":2,"end":2.5}]}]}"#,
        "0-2.5: A@0-0.5 well-known@0.5-1.5 NaN@2-2.5",
    ),
    // WhisperX leaves numerals untimed.
    (
        Format::Json,
        r#"{"segments":[{"start":1,"end":2.5,"speaker":"S0","text":"gate 42","words":[{"word":"gate","start":1,"end":1.5,"score":0.5},{"word":"42"}]}]}"#,
        "S0 1-2.5: gate@1-1.5 42",
    ),
    // whisper.cpp
    (
        Format::Json,
        r#"{"result":{"language":"en"},"transcription":[{"offsets":{"from":500,"to":1250},"text":" Red kite.","tokens":[
        {"text":"[_BEG_]","offsets":{"from":0,"to":0}},{"text":" Red","offsets":{"from":500,"to":750}},{"text":" k","offsets":{"from":750,"to":900}},
        {"text":"ite","offsets":{"from":900,"to":1250}},{"text":".","offsets":{"from":1250,"to":3000}}]}]}"#,
        RED_KITE,
    ),
    // Hugging Face's pipeline
    (
        Format::Json,
        r#"{"text":" Red kite.","chunks":[{"text":" Red","timestamp":[0.5,0.75]},{"text":" kite.","timestamp":[0.75,1.25]}]}"#,
        RED_KITE,
    ),
    // AssemblyAI
    (
        Format::Json,
        r#"{"id":"job","text":"Red kite.","utterances":null,"words":[{"text":"Red","start":500,"end":750,"speaker":null},{"text":"kite.","start":750,"end":1250}]}"#,
        RED_KITE,
    ),
    // Deepgram
    (
        Format::Json,
        r#"{"results":{"channels":[{"alternatives":[{"transcript":"Hi. Yes","words":[{"word":"hi","punctuated_word":"Hi.","start":0.5,"end":1,"speaker":0},
        {"word":"yes","start":1,"end":2,"speaker":1}]},{"transcript":"high"}]}]}}"#,
        "0 0.5-1: Hi.@0.5-1\n1 1-2: yes@1-2",
    ),
    // AWS Transcribe
    (
        Format::Json,
        r#"{"results":{"speaker_labels":{"segments":[{"items":[{"start_time":"0.5","speaker_label":"spk_0"},{"start_time":"1.0","speaker_label":"spk_1"}]}]},"items":[
        {"start_time":"0.5","end_time":"1.0","alternatives":[{"confidence":"1.0","content":"Hi"}],"type":"pronunciation"},
        {"alternatives":[{"confidence":null,"content":"."}],"type":"punctuation"},
        {"start_time":"1.0","end_time":"2.0","alternatives":[{"content":"Yes"}],"type":"pronunciation"}]}}"#,
        "spk_0 0.5-1: Hi.@0.5-1\nspk_1 1-2: Yes@1-2",
    ),
    // Vosk
    (
        Format::Json,
        r#"{"result":[{"conf":1,"start":0.5,"end":0.75,"word":"Red"},{"start":0.75,"end":1.25,"word":"kite."}],"text":"Red kite."}"#,
        RED_KITE,
    ),
    // OpenAI's service lists words beside the segments.
    (
        Format::Json,
        r#"{"segments":[{"start":0,"end":1,"text":"Hi.","speaker":"A"},{"start":1,"end":2,"text":"Bye.","speaker":"B"}],
        "words":[{"word":"Hi","start":0,"end":1},{"word":"Bye","start":1,"end":2}]}"#,
        "A 0-1: Hi@0-1\nB 1-2: Bye@1-2",
    ),
    // The list of words leaves some out.
    (
        Format::Json,
        r#"{"segments":[{"start":0,"end":3,"text":"1 gate 42","words":[{"word":"gate","start":1,"end":2}]},
        {"start":3,"end":5,"text":"gate 43","words":[{"word":"gate","start":3,"end":4}]}]}"#,
        "0-3: 1 gate@1-2 42\n3-5: gate@3-4 43",
    ),
    // A prediction that is null or absent is empty.
    (
        Format::JsonLines,
        r#"{"ID":"a","text":"red","pred_text":null} {"id":"b","text":"red"} {"id":"c","ref":"red","hyp":"bed"}"#,
        "a:\nb:\nc: bed",
    ),
    (Format::JsonLines, r#"{"id":"a","text":null} {"id":"b","Text":"red"}"#, "a:\nb: red"),
    (Format::Tsv, "u1\tred kite\nu2\ttruth\nu3\tblue\n", "u1: red kite\nu2: truth\nu3: blue"),
    (Format::Tsv, "id\ttext\nu1\t\"Red\" kite\nid\ttext\nu2\tblue\n", "u1: \"Red\" kite\nu2: blue"),
    (Format::Csv, "u1,red kite,,\n", "u1: red kite"),
    (Format::Csv, "clips/a.wav,red kite\n", "a: red kite"),
    (Format::Csv, "LJ1|gate 4, then|gate four, then\n", "LJ1: gate 4, then"),
    (
        Format::Srt,
        "1\n00:00:01,000 --> 00:00:02,000\n<span>lap</span>\n1:23.456 wins\n",
        "1-2: lap 1:23.456 wins",
    ),
    (Format::Vtt, "webvtt\n\n00:01.000 --> 00:02.000\nred\n\nNOTE x\n", "1-2: red"),
    // `Bo` speaks in the pauses of `words`, and `class` describes it.
    (
        Format::TextGrid,
        r#""ooTextFile" "TextGrid" 0 3 <exists> 3 "IntervalTier" "words" 0 3 2 0 1 "red" 1 3 "sil"
        "IntervalTier" "Bo" 0 3 1 1 3 "yes indeed" "IntervalTier" "class" 0 3 1 0 1 "ADJ""#,
        "0-1: red@0-1\nBo 1-3: yes indeed",
    ),
    (
        Format::TextGrid,
        r#""ooTextFile" "TextGrid" 0 3 <exists> 2 "IntervalTier" "words" 0 3 1 0 1 "red" "IntervalTier" "words" 0 3 1 1 2 "kite""#,
        "0-1: red@0-1\n1-2: kite@1-2",
    ),
    // Older AWS jobs name channels only in a second list.
    (
        Format::Json,
        r#"{"status":"COMPLETED","results":{"items":[{"start_time":"0.5","end_time":"1.0","alternatives":[{"content":"Hi"}]}],"channel_labels":{"channels":[
        {"channel_label":"ch_1","items":[{"start_time":"1.0","end_time":"2.0","alternatives":[{"content":"Yes"}]}]},
        {"channel_label":"ch_0","items":[{"start_time":"0.5","end_time":"1.0","alternatives":[{"content":"Hi"}]},{"type":"punctuation","alternatives":[{"content":"."}]}]}]}}}"#,
        "ch_0 0.5-1: Hi.@0.5-1\nch_1 1-2: Yes@1-2",
    ),
    (
        Format::Json,
        r#"{"acoustic_model":"x","status":"completed","text":"Hi","utterances":[{"speaker":"A","start":5,"end":10,"text":"Hi","words":[{"text":"Hi","start":5,"end":10}]}]}"#,
        "A 0.005-0.01: Hi@0.005-0.01",
    ),
    // Google, whose last result repeats the words with their speakers
    (
        Format::Json,
        r#"{"results":[{"alternatives":[{"transcript":"hi yes","words":[{"startTime":"0s","endTime":"1s","word":"hi"},{"startTime":"1s","endTime":"1.500s","word":"yes"}]}]},
        {"alternatives":[{"words":[{"startTime":"0s","endTime":"1s","word":"hi","speakerTag":1},{"startTime":"1s","endTime":"1.500s","word":"yes","speakerTag":2}]}]}]}"#,
        "1 0-1: hi@0-1\n2 1-1.5: yes@1-1.5",
    ),
    (
        Format::Json,
        r#"{"done":true,"response":{"results":[{"alternatives":[{"transcript":"hi","words":[{"endOffset":"1s","word":"hi"}]}]},{"alternatives":[{"transcript":" no times"}]},
        {"alternatives":[{"words":[{"start_time":{"seconds":2},"end_time":{"seconds":"2","nanos":500000000},"word":"yes"}]}]},{}]}}"#,
        "0-1: hi@0-1\n: no times\n2-2.5: yes@2-2.5",
    ),
    // Rev AI
    (
        Format::Json,
        r#"{"monologues":[{"speaker":0,"elements":[{"type":"text","value":"Red","ts":0.5,"end_ts":0.75},{"type":"punct","value":" "},
        {"type":"text","value":"kite","ts":0.75,"end_ts":1.25},{"type":"punct","value":"."},{"type":"punct","value":" "},{"type":"unknown","value":"<inaudible>"}]}]}"#,
        "0 0.5-1.25: Red@0.5-0.75 kite.@0.75-1.25 <inaudible>",
    ),
    // Whisper's `--highlight_words`, with a pause, and a line that is said twice
    (
        Format::Srt,
        "1\n00:00:00,500 --> 00:00:00,750\n<u>Red</u> kite.\n\n2\n00:00:00,750 --> 00:00:01,000\nRed kite.\n\n3\n00:00:01,000 --> 00:00:01,250\nRed <u>kite.</u>\n\n\
        4\n00:00:02,000 --> 00:00:03,000\n<u>Red</u> kite.\n\n5\n00:00:03,000 --> 00:00:04,000\nRed <u>kite.</u>\n\n6\n00:00:05,000 --> 00:00:06,000\n<u>Oh</u>\n",
        "0.5-1.25: Red@0.5-0.75 kite.@1-1.25\n2-4: Red@2-3 kite.@3-4\n5-6: Oh@5-6",
    ),
    (
        Format::Vtt,
        "WEBVTT\n\n00:01.000 --> 00:02.000\n[A]: <font color=\"#0f0\">well</font>-known 42\n\n00:02.000 --> 00:03.000\n[A]: well<font color=\"#0f0\">-known</font> 42\n",
        "A 1-3: well-known@1-3 42",
    ),
    (
        Format::Srt,
        "1\n00:00:01,000 --> 00:00:02,000\n<u>No</u> way\n\n2\n00:00:02,000 --> 00:00:03,000\n<u>No</u> way\n",
        "1-2: No way\n2-3: No way",
    ),
    (
        Format::Vtt,
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann><c>No.</c>\n\n00:02.000 --> 00:03.000\n<v Ann><c>No.</c>\n\n00:03.000 --> 00:04.000\n<v Ann>It&rsquo;s caf&eacute;</v> bang\n",
        "Ann 1-2: No.\nAnn 2-3: No.\nAnn 3-4: It’s café\n3-4: bang",
    ),
    // WebMAUS
    (
        Format::TextGrid,
        r#""ooTextFile" "TextGrid" 0 3 <exists> 4 "IntervalTier" "ORT-MAU" 0 3 3 0 0.5 "" 0.5 0.75 "Red" 0.75 1.25 "kite."
        "IntervalTier" "KAN-MAU" 0 3 2 0.5 0.75 "rEd" 0.75 1.25 "kaIt"
        "IntervalTier" "MAS" 0 3 5 0 0.2 "<p:>" 0.2 0.5 "<p:>" 0.5 0.75 "r E d" 0.75 1.25 "k aI t" 1.25 3 "<p:>"
        "IntervalTier" "MAU" 0 3 1 0.5 0.6 "r""#,
        RED_KITE,
    ),
    (
        Format::TextGrid,
        r#""ooTextFile" "TextGrid" 0 3 <exists> 2 "IntervalTier" "MOT" 0 3 1 0 1 "more tea" "IntervalTier" "CHI" 0 3 1 1 2 "no thanks""#,
        "MOT 0-1: more tea\nCHI 1-2: no thanks",
    ),
    (
        Format::TextGrid,
        "\"Praat chronological TextGrid text file\"\n0 3   ! Time domain.\n2   ! Number of tiers.\n\"TextTier\" \"bell\" 0 3\n\"IntervalTier\" \"words\" 0 3\n\n\
        ! words:\n2 0.5 0.75\n   \"Red\"\n\n! bell:\n1 0.6\n   \"ding\"\n\n! words:\n2 0.75 1.25\n   \"kite.\"\n",
        RED_KITE,
    ),
    // SegLST
    (
        Format::Json,
        r#"[{"session_id":"s","speaker":"A","start_time":0.5,"end_time":1,"words":"red kite"}]"#,
        "A 0.5-1: red kite",
    ),
    (
        Format::Srt,
        "A title\n\n1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<i>red</i> <unk>\n42\n\n2\n\n00:00:03.000 --> 00:00:04,000\n\n[S1]: a --> b\n3\n00:00:05,000 --> 00:00:06,000\n7\n",
        "1-2.5: red <unk> 42\nS1 3-4: a --> b\n5-6: 7",
    ),
    (
        Format::Vtt,
        "WEBVTT - talk\n\nNOTE\n2\n\nintro\n00:01.000 --> 00:02.000 line:0\n<v.loud Ann>R&amp;D &lt;3</v>\n<v Bo><ruby>漢<rt>kan</rt></ruby>\n\nNOTE the end\n",
        "Ann 1-2: R&D <3\nBo 1-2: 漢",
    ),
    (
        Format::Vtt,
        "WEBVTT\n\n00:00.500 --> 00:01.250\n \nRed<00:00.750><c> kite.</c>\n\n00:01.250 --> 00:01.260\nRed kite.\n \n\n00:01.260 --> 00:02.000\nRed kite.\nyes\n",
        "0.5-1.25: Red@0.5-0.75 kite.@0.75-1.25\n1.26-2: yes",
    ),
    (
        Format::TextGrid,
        r#"File type = "ooTextFile short" "TextGrid" 0 3 <exists> 3 ! 3 "tiers"
        "IntervalTier" "phones" 0 3 1 0 3 "r"
        "IntervalTier" "words" 0 3 3 0 0.5 "sil" 0.5 0.75 "Red" 0.75 1.25 "kite."
        "TextTier" "peaks" 0 3 1 1.5 "H*""#,
        RED_KITE,
    ),
    (
        Format::TextGrid,
        r#""ooTextFile" "TextGrid" 0 3 <exists> 2 "IntervalTier" "Speaker 1" 0 3 1 1 3 "say ""hi""" "IntervalTier" "Bo" 0 3 1 0 2 "red kite""#,
        "Bo 0-2: red kite\nSpeaker 1 1-3: say \"hi\"",
    ),
    (
        Format::Eaf,
        r#"<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="500"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="1250"/></TIME_ORDER>
        <TIER TIER_ID="ref@Ann"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"><ANNOTATION_VALUE>s.001</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
        <TIER TIER_ID="tx@Ann" PARENT_REF="ref@Ann"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="2" ANNOTATION_REF="1"><ANNOTATION_VALUE>R&amp;D caf&#233;</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
        <TIER TIER_ID="ft@Ann" PARENT_REF="ref@Ann"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="3" ANNOTATION_REF="1"><ANNOTATION_VALUE>gloss</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
        </ANNOTATION_DOCUMENT>"#,
        "Ann 0.5-1.25: R&D café",
    ),
];

#[test]
fn every_sample_has_the_right_words_and_times() {
    for &(format, text, expected) in SAMPLES {
        assert_eq!(read(text, format), expected, "{text}");
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for &(format, text, expected) in SAMPLES {
        for ending in ["\r\n", "\r"] {
            let saved = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', ending));
            assert_eq!(outline(Document::new(saved, format).unwrap().transcript()), expected);
        }
    }
}

#[test]
fn contents_tell_the_format_and_prose_stays_prose() {
    for (text, format) in [
        ("red kite (ann-1)\n(ann-2)\n", Format::Trn),
        (";; note\nf A ann 0.0 1.5 red\n", Format::Stm),
        ("f A 0.0 1.5 red\n", Format::Ctm),
        ("1\n00:00:01,000 --> 00:00:02,000\nred\n", Format::Srt),
        ("[ {\"text\": \"red\"} ]", Format::Json),
        ("@UTF8\n@Begin\n", Format::Chat),
        ("*CHI:\tmore .\n", Format::Chat),
        ("17\n00:00:01,000 --> 00:00:02,000\nred\n", Format::Srt),
        ("id,text,whisper\nu1,red,bed\n", Format::Csv),
        ("word, then stop, and so on\n", Format::Text),
        ("thank you (applause)\n", Format::Text),
        ("it was built (1999)\n", Format::Text),
        ("utt1 from 1.5 2.5 or so we were told\n", Format::Text),
        ("{ um / uh } [noise]\n", Format::Text),
        ("1\n2\n", Format::Text),
        ("", Format::Text),
    ] {
        assert_eq!(Format::detect(text), Ok(format), "{text}");
    }
}

#[test]
fn stm_keeps_labels_and_their_definitions() {
    let text = ";; CATEGORY \"0\" \"\" \"\"\n;; LABEL \"F\" \"Female\" \"Her turns\"\nf A ann 0 1 <O,F> red\n";
    let record = nist::stm::records(text).next().unwrap().unwrap();
    assert_eq!((record.line, record.labels, record.text), (3, Some("O,F"), "red"));
    let definitions: Vec<_> =
        nist::stm::definitions(text).map(|d| (d.is_category, d.id, d.description)).collect();
    assert_eq!(definitions, [(true, "0", ""), (false, "F", "Her turns")]);
}

#[test]
fn languages_and_confidences_are_kept() {
    let text = r#"{"language":"fr","segments":[{"words":[{"word":"oui","probability":0.25}]}]}"#;
    let transcript = parse(text, Format::Json).unwrap();
    assert_eq!(transcript.language, Some("fr".into()));
    assert_eq!(transcript.utterances[0].words()[0].confidence, Some(0.25));
}

#[test]
fn a_scrolled_line_that_was_corrected_once_is_read_once() {
    let cues = [
        "a<00:00.200><c> b</c><00:00.400><c> c</c>",
        "a b c\nd<00:01.200><c> e</c><00:01.400><c> f</c>",
        "d e x\ng<00:02.200><c> h</c>",
    ];
    let cues = (0..)
        .zip(cues)
        .map(|(at, text)| format!("00:0{at}.000 --> 00:0{}.000\n{text}\n\n", at + 1));
    let read =
        transcript::parse(&format!("WEBVTT\n\n{}", String::from_iter(cues)), Format::Vtt).unwrap();
    assert_eq!(
        Vec::from_iter(read.utterances.iter().map(|it| it.text())),
        ["a b c", "d e f", "g h"]
    );
}
