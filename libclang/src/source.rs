//! Places in the source, and the tokens there.

use std::ops::RangeInclusive;
use std::ptr::null_mut;

use clang_sys::{CXFile, CXSourceLocation, CXSourceRange, CXString, CXToken};

use crate::{Unit, text};

/// A place in a file. Inside a macro, the file and offset are those of the macro's use.
#[derive(Clone, Copy)]
pub struct Position<'u> {
    raw: CXSourceLocation,
    file: CXFile,
    offset: u32,
    unit: &'u Unit,
}

/// The text that a cursor covers.
#[derive(Clone, Copy)]
pub struct Extent<'u> {
    pub(crate) raw: CXSourceRange,
    pub(crate) unit: &'u Unit,
}

/// A position that can be ordered within its file. All of a macro's use is at its start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    file: usize,
    offset: u32,
}

impl Place {
    fn of(raw: CXSourceLocation) -> Self {
        let (mut file, mut offset) = (null_mut(), 0);
        clang!(clang_getExpansionLocation(raw, &mut file, null_mut(), null_mut(), &mut offset));
        Self { file: file.addr(), offset }
    }
}

impl<'u> Position<'u> {
    pub fn place(self) -> Place {
        Place::of(self.raw)
    }

    pub(crate) fn new(raw: CXSourceLocation, unit: &'u Unit) -> Option<Self> {
        let (mut file, mut offset) = (null_mut(), 0);
        clang!(clang_getFileLocation(raw, &mut file, null_mut(), null_mut(), &mut offset));
        (!file.is_null()).then_some(Self { raw, file, offset, unit })
    }

    pub fn path(self) -> String {
        text(clang!(clang_getFileName(self.file)))
    }

    /// The offset in bytes from the start of the file.
    pub fn offset(self) -> usize {
        self.offset as usize
    }

    /// The file name and line to show to a person, which `#line` can change.
    pub fn presumed(self) -> (String, u32) {
        let (mut name, mut line) = (CXString::default(), 0);
        clang!(clang_getPresumedLocation(self.at(self.offset()), &mut name, &mut line, null_mut()));
        (text(name), line)
    }

    /// The whole file.
    pub fn contents(self) -> &'u [u8] {
        let mut size = 0;
        let start = clang!(clang_getFileContents(self.unit.raw, self.file, &mut size));
        if start.is_null() {
            return &[];
        }
        // SAFETY: the unit owns these `size` bytes and never changes them.
        unsafe { std::slice::from_raw_parts(start.cast(), size) }
    }

    /// Where the token here is written: in a macro's definition, if it comes from one.
    pub fn spelled(self) -> Option<Self> {
        let first = self.tokenize(self.raw, self.raw, |token| {
            Self::new(clang!(clang_getTokenLocation(self.unit.raw, token)), self.unit)
        });
        first.into_iter().next().flatten()
    }

    /// The tokens in the next `length` bytes of the file, unexpanded and without comments.
    pub fn tokens(self, length: usize) -> Vec<String> {
        let end = self.offset().saturating_add(length).min(self.contents().len());
        let tokens = self.tokenize(self.at(self.offset()), self.at(end), |token| {
            (clang!(clang_getTokenKind(token)) != clang_sys::CXToken_Comment)
                .then(|| text(clang!(clang_getTokenSpelling(self.unit.raw, token))))
        });
        tokens.into_iter().flatten().collect()
    }

    /// The offset and text of every comment in the file.
    pub fn comments(self) -> Vec<(usize, String)> {
        let comments = self.tokenize(self.at(0), self.at(self.contents().len()), |token| {
            (clang!(clang_getTokenKind(token)) == clang_sys::CXToken_Comment).then_some(())?;
            let start = Self::new(clang!(clang_getTokenLocation(self.unit.raw, token)), self.unit)?;
            Some((start.offset(), text(clang!(clang_getTokenSpelling(self.unit.raw, token)))))
        });
        comments.into_iter().flatten().collect()
    }

    fn at(self, offset: usize) -> CXSourceLocation {
        clang!(clang_getLocationForOffset(self.unit.raw, self.file, offset as _))
    }

    fn tokenize<T>(
        self,
        start: CXSourceLocation,
        end: CXSourceLocation,
        read: impl Fn(CXToken) -> T,
    ) -> Vec<T> {
        let (mut tokens, mut count) = (null_mut(), 0);
        let range = clang!(clang_getRange(start, end));
        clang!(clang_tokenize(self.unit.raw, range, &mut tokens, &mut count));
        // SAFETY: `tokens` points to `count` tokens until it is disposed.
        let values = (0..count as usize).map(|i| read(unsafe { *tokens.add(i) })).collect();
        clang!(clang_disposeTokens(self.unit.raw, tokens, count));
        values
    }
}

/// Two tokens of one macro expansion are at different positions.
impl PartialEq for Position<'_> {
    fn eq(&self, other: &Self) -> bool {
        clang!(clang_equalLocations(self.raw, other.raw)) != 0
    }
}

impl<'u> Extent<'u> {
    pub fn start(self) -> Option<Position<'u>> {
        Position::new(clang!(clang_getRangeStart(self.raw)), self.unit)
    }

    pub fn end(self) -> Option<Position<'u>> {
        Position::new(clang!(clang_getRangeEnd(self.raw)), self.unit)
    }

    pub fn places(self) -> RangeInclusive<Place> {
        let start = Place::of(clang!(clang_getRangeStart(self.raw)));
        let end = Place::of(clang!(clang_getRangeEnd(self.raw)));
        start..=if end.file == start.file { end.max(start) } else { start }
    }
}

impl PartialEq for Extent<'_> {
    fn eq(&self, other: &Self) -> bool {
        clang!(clang_equalRanges(self.raw, other.raw)) != 0
    }
}
