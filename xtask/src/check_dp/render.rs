//! Prints a report for a person, a program or GitHub.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::report::{Location, Report, Violation};

/// How to print a report.
#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// Diagnostics like the compiler's
    #[default]
    Human,
    /// Every site and violation
    Json,
    /// Annotations for GitHub Actions
    Github,
}

impl Report {
    /// The text to print. [`Format::Human`] holds colour codes.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Json => serde_json::to_string_pretty(self).unwrap_or_default() + "\n",
            Format::Github => self.violations.iter().map(annotation).collect(),
            Format::Human => {
                let diagnostics: String =
                    self.violations.iter().map(|v| self.diagnostic(v)).collect();
                let allowed = self.sites.iter().filter(|site| site.allowed).count();
                let (sites, violations) = (self.sites.len(), self.violations.len());
                let plural = |count| if count == 1 { "" } else { "s" };
                format!(
                    "{diagnostics}check-dp: {sites} site{}, {allowed} allowed; {violations} violation{}\n",
                    plural(sites),
                    plural(violations)
                )
            }
        }
    }

    fn diagnostic(&self, violation: &Violation) -> String {
        let Location { file, line, column, width } = &violation.at;
        let (code, help) = violation.code.describe();
        let title = Level::ERROR.primary_title(&violation.message).id(code);
        let source = std::fs::read_to_string(self.root.join(file)).unwrap_or_default();
        let group = match source.trim_start_matches('\u{feff}').lines().nth(line - 1) {
            Some(text) => {
                let offset =
                    |chars| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
                let span = offset(column - 1)..offset(width.saturating_add(column - 1));
                let snippet = Snippet::source(text).line_start(*line).path(file);
                title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
            }
            None => title.element(Origin::path(file)),
        };
        let mut group = group.element(Level::HELP.message(help));
        if violation.entry.is_some() {
            group = group.element(Level::HELP.message(violation.code.otherwise()));
        }
        // The entry stands outside the margin, so that it can be copied as it is.
        let entry = violation.entry.as_ref().map(|entry| format!("\n{entry}")).unwrap_or_default();
        format!("{}\n{entry}\n", Renderer::styled().render(&[group]))
    }
}

fn annotation(violation: &Violation) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let Location { file, line, column, .. } = &violation.at;
    let file = escape(file).replace(':', "%3A").replace(',', "%2C");
    let (code, help) = violation.code.describe();
    let entry = violation
        .entry
        .as_ref()
        .map(|entry| format!("help: {}\n{entry}", violation.code.otherwise()));
    let entry = entry.unwrap_or_default();
    let text = escape(format!("{}\nhelp: {help}\n{entry}", violation.message).trim_end());
    format!("::error file={file},line={line},col={column},title={code}::{text}\n")
}
