//! A parsed source and its diagnostics.

use std::ffi::CString;
use std::ptr;

use clang_sys::{CXDiagnostic, CXIndex, CXTranslationUnit, CXUnsavedFile};

use crate::{Cursor, Error, Position, text};

/// A file that clang reads from memory.
pub struct VirtualFile<'a> {
    pub path: String,
    pub contents: &'a [u8],
}

/// A parsed source with everything that it includes.
pub struct Unit {
    index: CXIndex,
    pub(crate) raw: CXTranslationUnit,
}

/// An error that clang found, or a note on one.
#[derive(Clone)]
pub struct Diagnostic<'u> {
    pub message: String,
    pub position: Option<Position<'u>>,
    pub notes: Vec<Diagnostic<'u>>,
}

impl Unit {
    /// Parses `path` on the calling thread, carrying on after errors.
    pub fn parse(path: &str, arguments: &[String], files: &[VirtualFile]) -> Result<Self, Error> {
        Self::parse_with(0, path, arguments, files)
    }

    /// Like [`Unit::parse`], with the definitions of macros among the root's children.
    pub fn parse_with_macros(
        path: &str,
        arguments: &[String],
        files: &[VirtualFile],
    ) -> Result<Self, Error> {
        let flags = clang_sys::CXTranslationUnit_DetailedPreprocessingRecord;
        Self::parse_with(flags, path, arguments, files)
    }

    fn parse_with(
        flags: clang_sys::CXTranslationUnit_Flags,
        path: &str,
        arguments: &[String],
        files: &[VirtualFile],
    ) -> Result<Self, Error> {
        crate::load()?;
        let c_string = |text: &str| CString::new(text).map_err(|_| Error::Nul);
        let path = c_string(path)?;
        let arguments: Vec<_> = arguments.iter().map(|a| c_string(a)).collect::<Result<_, _>>()?;
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let names: Vec<_> = files.iter().map(|f| c_string(&f.path)).collect::<Result<_, _>>()?;
        let mut unsaved: Vec<_> = (files.iter().zip(&names))
            .map(|(file, name)| CXUnsavedFile {
                Filename: name.as_ptr(),
                Contents: file.contents.as_ptr().cast(),
                Length: file.contents.len() as _,
            })
            .collect();

        let mut unit = Self { index: clang!(clang_createIndex(0, 0)), raw: ptr::null_mut() };
        let status = clang!(clang_parseTranslationUnit2(
            unit.index,
            path.as_ptr(),
            arguments.as_ptr(),
            arguments.len() as _,
            unsaved.as_mut_ptr(),
            unsaved.len() as _,
            clang_sys::CXTranslationUnit_KeepGoing | flags,
            &mut unit.raw,
        ));
        if status == clang_sys::CXError_Success { Ok(unit) } else { Err(Error::Parse(status)) }
    }

    /// The cursor whose children are the top-level declarations.
    pub fn root(&self) -> Cursor<'_> {
        Cursor { raw: clang!(clang_getTranslationUnitCursor(self.raw)), unit: self }
    }

    /// The errors, in the order found. Warnings are left out.
    pub fn errors(&self) -> Vec<Diagnostic<'_>> {
        let mut errors = Vec::new();
        for index in 0..clang!(clang_getNumDiagnostics(self.raw)) {
            let raw = clang!(clang_getDiagnostic(self.raw, index));
            if clang!(clang_getDiagnosticSeverity(raw)) >= clang_sys::CXDiagnostic_Error {
                errors.push(self.diagnostic(raw));
            }
            clang!(clang_disposeDiagnostic(raw));
        }
        errors
    }

    fn diagnostic(&self, raw: CXDiagnostic) -> Diagnostic<'_> {
        let notes = clang!(clang_getChildDiagnostics(raw));
        Diagnostic {
            message: text(clang!(clang_getDiagnosticSpelling(raw))),
            position: Position::new(clang!(clang_getDiagnosticLocation(raw)), self),
            notes: (0..clang!(clang_getNumDiagnosticsInSet(notes)))
                .map(|index| {
                    let raw = clang!(clang_getDiagnosticInSet(notes, index));
                    let note = self.diagnostic(raw);
                    clang!(clang_disposeDiagnostic(raw));
                    note
                })
                .collect(),
        }
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        clang!(clang_disposeTranslationUnit(self.raw));
        clang!(clang_disposeIndex(self.index));
    }
}
