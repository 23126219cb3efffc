//! `saidwhen sclite`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::{Arg, ArgAction, ArgMatches, ValueEnum, value_parser};
use transcript::Format;
use transcript::Reader;

use super::console::{Outcome, emit, error, note, warn};
use crate::files;
use crate::sclite::{self, Case, Characters, IdStyle, Input, Options, Report, Rules, System};

const EXAMPLES: &str = "\
Examples:
  saidwhen sclite -r ref.trn trn -h hyp.trn trn -i rm -o all stdout
  saidwhen sclite -r ref.stm stm -h hyp.ctm ctm -D -F -o sum rsum dtl -O scores
  ln -s \"$(command -v saidwhen)\" bin/sclite    # for recipes that call sclite";

/// sclite's other flags, and what each does there.
const REFUSED: [(char, &str); 10] = [
    ('C', "plots of confidences"),
    ('d', "alignment by diff"),
    ('L', "word weights from a language model"),
    ('m', "trimming to the other file's time span"),
    ('P', "reading alignments from a pipe"),
    ('p', "writing alignments to a pipe; use -o sgml stdout"),
    ('R', "right-to-left reports"),
    ('S', "inferred word segmentation"),
    ('T', "time-mediated alignment"),
    ('w', "word weights"),
];

#[derive(Debug, clap::Args)]
#[command(disable_help_flag = true, args_override_self = true, after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Where a trn id names its speaker
    #[arg(short, value_name = "STYLE", default_value = "spu_id")]
    ids: Ids,
    /// Compare case too
    #[arg(short = 's')]
    case_sensitive: bool,
    /// Score characters
    #[arg(short, value_name = "OPTION", num_args = 0.., ignore_case = true)]
    characters: Option<Vec<Splitting>>,
    /// utf-8, then whose capitals to fold: generic (A to Z), babel_turkish or babel_vietnamese
    #[arg(short = 'e', value_names = ["ENCODING", "CASE"], num_args = 1..=2, action = ArgAction::Set)]
    text_rules: Vec<String>,
    /// Count a word in parentheses as correct when it is left out
    #[arg(short = 'D')]
    forgive_optional: bool,
    /// Let fragments such as `th-` and `-he` match whole words
    #[arg(short = 'F')]
    match_fragments: bool,
    /// Reports to write, each beside the hypothesis [default: sum stdout]
    #[arg(short, value_name = "REPORT", num_args = 1..)]
    outputs: Vec<Output>,
    /// Write the reports into this folder
    #[arg(short = 'O', value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Name the reports after this, in place of the hypothesis
    #[arg(short, value_name = "NAME")]
    name: Option<OsString>,
    /// Wrap alignments at this many columns
    #[arg(short = 'l', value_name = "WIDTH", default_value_t = 1000)]
    width: usize,
    /// At 0, do not name the files as they are written
    #[arg(short, value_name = "LEVEL", default_value_t = 1)]
    feedback: u8,
    /// Print help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Ids {
    /// Before the first hyphen, or else the first underscore; also `rm` and `swb`
    #[value(aliases = ["rm", "swb"])]
    SpuId,
    /// In the first three characters
    Wsj,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "UPPER")]
enum Splitting {
    /// Keep runs of ASCII whole
    NoAscii,
    /// Remove hyphens first
    Dh,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Output {
    /// Percentages by speaker (.sys)
    Sum,
    /// Counts by speaker (.raw)
    Rsum,
    /// Alignments (.pra)
    #[value(alias = "pra")]
    Pralign,
    /// sum, rsum and pralign
    All,
    /// The commonest errors (.dtl)
    Dtl,
    /// The commonest errors of each speaker (.spk.SPEAKER)
    Spk,
    /// Alignments with times and confidences (.prf)
    Prf,
    /// Alignments for other SCTK programs (.sgml)
    Sgml,
    /// Print the reports in place of writing files
    Stdout,
    /// No report
    None,
}

impl Output {
    fn reports(self) -> &'static [Report] {
        match self {
            Self::Sum => &[Report::Sum],
            Self::Rsum => &[Report::RawSum],
            Self::Pralign => &[Report::Alignments],
            Self::All => &[Report::Sum, Report::RawSum, Report::Alignments],
            Self::Dtl => &[Report::Detail],
            Self::Spk => &[Report::Speakers],
            Self::Prf => &[Report::FullAlignments],
            Self::Sgml => &[Report::Sgml],
            Self::Stdout | Self::None => &[],
        }
    }
}

/// The flags that clap's derive cannot express: values grouped by occurrence, and refusals.
#[derive(Debug)]
struct Inputs(ArgMatches);

impl clap::FromArgMatches for Inputs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

impl clap::Args for Inputs {
    fn augment_args(command: clap::Command) -> clap::Command {
        let file = |id, flag| {
            let file = Arg::new(id).short(flag).value_parser(value_parser!(OsString));
            file.required_unless_present_any(REFUSED.map(|(_, meaning)| meaning))
        };
        let refused = |(flag, meaning)| Arg::new(meaning).short(flag).num_args(0..).hide(true);
        let reference = file("reference", 'r').value_names(["FILE", "FORMAT"]).num_args(1..=2);
        let hypothesis = file("hypothesis", 'h').value_names(["FILE", "FORMAT", "TITLE"]);
        let hypothesis = hypothesis.num_args(1..=3).action(ArgAction::Append);
        command
            .arg(reference.help("The reference, in trn, stm or ctm"))
            .arg(hypothesis.help("A hypothesis, in trn or ctm; may be repeated"))
            .args(REFUSED.map(refused))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl Inputs {
    /// The files given to one flag, each with its title.
    fn files(&self, id: &str) -> anyhow::Result<Vec<(Input, Option<String>)>> {
        let occurrences = self.0.get_occurrences::<OsString>(id).into_iter().flatten();
        let mut files = Vec::new();
        for mut values in occurrences {
            let mut input = Input::new(values.next().context("a file is needed")?);
            let mut values = values.map(|value| value.to_string_lossy());
            input.format = match values.next().as_deref() {
                None => input.format,
                Some("trn") => Format::Trn,
                Some("stm") => Format::Stm,
                Some("ctm") => Format::Ctm,
                Some(other) => bail!("the format `{other}` is not supported; use trn, stm or ctm"),
            };
            files.push((input, values.next().map(String::from)));
        }
        Ok(files)
    }
}

impl Args {
    fn options(&self, reader: &Reader) -> anyhow::Result<Options> {
        let encoding: Vec<String> =
            self.text_rules.iter().map(|name| name.to_lowercase()).collect();
        let case = match encoding.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] | ["utf-8"] | ["utf-8", "generic"] => Case::Ascii,
            ["utf-8", "babel_turkish"] => Case::Turkish,
            ["utf-8", "babel_vietnamese"] => Case::Vietnamese,
            _ => bail!(
                "-e {} is not supported; use UTF-8 files and -e utf-8, followed by nothing, \
                generic, babel_turkish or babel_vietnamese",
                self.text_rules.join(" ")
            ),
        };
        let rules = Rules {
            case: if self.case_sensitive { Case::Sensitive } else { case },
            forgive_optional: self.forgive_optional,
            match_fragments: self.match_fragments,
            characters: self.characters.as_ref().map(|options| Characters {
                keep_ascii_runs: options.contains(&Splitting::NoAscii),
                drop_hyphens: options.contains(&Splitting::Dh),
                bytes: encoding.is_empty(),
            }),
        };
        let ids = if self.ids == Ids::Wsj { IdStyle::Wsj } else { IdStyle::Separated };
        Ok(Options { rules, ids, encoding: reader.encoding })
    }

    fn reports(&self) -> BTreeSet<Report> {
        match self.outputs[..] {
            [] | [Output::Stdout] => [Report::Sum].into(),
            _ => self.outputs.iter().flat_map(|output| output.reports()).copied().collect(),
        }
    }

    fn prints(&self) -> bool {
        self.outputs.is_empty() || self.outputs.contains(&Output::Stdout)
    }

    /// The path of a hypothesis's reports, less their extensions.
    fn stem(&self, hypothesis: &Input, is_one_of_several: bool) -> PathBuf {
        let own = hypothesis.path.file_name().unwrap_or_default();
        let name = match self.name.as_deref() {
            Some(name) if is_one_of_several => [name, own].join(".".as_ref()),
            Some(name) => name.to_owned(),
            None => own.to_owned(),
        };
        match &self.folder {
            Some(folder) => folder.join(name),
            None => hypothesis.path.with_file_name(name),
        }
    }
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    if let Some((flag, meaning)) = REFUSED.iter().find(|(_, id)| args.inputs.0.contains_id(id)) {
        bail!("-{flag} is not supported ({meaning})");
    }
    let options = args.options(&reader)?;
    let (reference, _) = args.inputs.files("reference")?.pop().context("-r is needed")?;
    let hypotheses = args.inputs.files("hypothesis")?;
    let is_batch = hypotheses.len() > 1;
    let inputs = hypotheses.iter().map(|(hypothesis, _)| &hypothesis.path).chain([&reference.path]);
    let mut folder =
        ReportFiles { args: &args, inputs: inputs.collect(), written: BTreeSet::new() };
    let mut outcome = Outcome::Done;
    for (hypothesis, title) in &hypotheses {
        let mut system = match sclite::score(&reference, hypothesis, options) {
            Err(cause) if is_batch => {
                error(cause);
                outcome = Outcome::Failed;
                continue;
            }
            result => result?,
        };
        system.title = title.clone().unwrap_or(system.title);
        system.warnings.iter().for_each(warn);
        for report in args.reports() {
            if args.prints() {
                emit(None, |out| report.write(&system, args.width, out))?;
            } else {
                let stem = args.stem(hypothesis, is_batch);
                folder.save(report, &system, stem.with_added_extension(report.extension()))?;
            }
        }
    }
    Ok(outcome)
}

/// Writes reports, over neither an input nor each other.
struct ReportFiles<'a> {
    args: &'a Args,
    inputs: Vec<&'a PathBuf>,
    written: BTreeSet<PathBuf>,
}

impl ReportFiles<'_> {
    fn save(&mut self, report: Report, system: &System, path: PathBuf) -> anyhow::Result<()> {
        if report != Report::Speakers {
            return self.write(path, |out| report.write(system, self.args.width, out));
        }
        system.speakers.iter().try_for_each(|speaker| {
            // A speaker's name must not lead out of the folder.
            let name = speaker.name.replace(['/', '\\', '\0'], "_");
            self.write(path.with_added_extension(name), |out| system.write_speaker(speaker, out))
        })
    }

    fn write(
        &mut self,
        path: PathBuf,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        files::refuse_overwrite(&path, &self.inputs)?;
        if self.written.contains(&path) {
            bail!("two reports would both be written to {}", path.display());
        }
        files::write_with(&path, fill)?;
        if self.args.feedback > 0 {
            note(format_args!("wrote {}", path.display()));
        }
        self.written.insert(path);
        Ok(())
    }
}
