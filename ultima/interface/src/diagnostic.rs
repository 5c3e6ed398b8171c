//! Messages about the user's source.

use std::fmt;

use codespan_reporting::diagnostic::{self as codespan, Label};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, termcolor::NoColor};
use serde::{Deserialize, Serialize};

/// An error or a warning. `Display` shows it with its source lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    pub is_error: bool,
    pub message: String,
    pub location: Option<Location>,
    /// Other places that explain it, such as the calls that lead to it.
    pub notes: Vec<(String, Location)>,
    pub hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
    /// The source line, or the part of a very long one around the place.
    pub text: String,
    /// The place, as an offset in bytes into `text`.
    pub offset: usize,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            message: message.into(),
            location: None,
            notes: Vec::new(),
            hint: None,
        }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    /// Gives the diagnostic a location, unless it has one.
    pub fn at(self, location: Option<Location>) -> Self {
        Self { location: self.location.or(location), ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // `#line` can name any line, and the renderer needs a file that long.
        const LAST_LINE: u32 = 1 << 22;
        let mut files = SimpleFiles::new();
        let mut locate = |location: &Location| {
            let before = location.line.clamp(1, LAST_LINE) as usize - 1;
            let file = files.add(location.file.clone(), "\n".repeat(before) + &location.text);
            let rest = location.text.get(location.offset..).unwrap_or_default();
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            (file, before + location.offset..before + location.offset + word)
        };
        let mut labels = Vec::new();
        labels.extend(
            self.location.iter().map(&mut locate).map(|(f, range)| Label::primary(f, range)),
        );
        for (note, location) in &self.notes {
            let (file, range) = locate(location);
            labels.push(Label::secondary(file, range).with_message(note));
        }
        let severity =
            if self.is_error { codespan::Severity::Error } else { codespan::Severity::Warning };
        let report = codespan::Diagnostic::new(severity)
            .with_message(&self.message)
            .with_labels(labels)
            .with_notes(self.hint.iter().map(|hint| format!("hint: {hint}")).collect());
        let config = term::Config { chars: term::Chars::ascii(), ..Default::default() };
        let mut text = NoColor::new(Vec::new());
        match term::emit(&mut text, &config, &files, &report) {
            Ok(()) => formatter.write_str(String::from_utf8_lossy(text.get_ref()).trim_end()),
            Err(_) => formatter.write_str(&self.message),
        }
    }
}

/// Why nothing was translated. `Display` shows every diagnostic.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))]
pub struct Error {
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}
