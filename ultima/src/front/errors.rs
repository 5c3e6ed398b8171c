//! Decides which of clang's errors matter. Host code is parsed without its headers, so its errors
//! are expected, and count only where a kernel depends on them.

use std::collections::{BTreeSet, HashSet};

use libclang::{Cursor, Kind, Place, Position, Unit};

use super::probes;
use super::syntax::{Syntax, locate, user_declarations};
use crate::Diagnostic;

pub struct ClangErrors<'u> {
    unit: &'u Unit,
    errors: Vec<libclang::Diagnostic<'u>>,
    /// Each place that is among the causes of an error, with the error's index.
    causes: BTreeSet<(Place, usize)>,
    /// Each error that a probe caused, with the probe's line.
    in_probes: Vec<(u32, String)>,
    /// Includes in angle brackets that were not found, which are taken to be the host's.
    missing: Vec<libclang::Diagnostic<'u>>,
}

impl<'u> ClangErrors<'u> {
    pub fn new(unit: &'u Unit) -> Self {
        let mut sorted = Self {
            unit,
            errors: Vec::new(),
            causes: BTreeSet::new(),
            in_probes: Vec::new(),
            missing: Vec::new(),
        };
        for error in unit.errors() {
            let probe =
                causes(&error).map(Position::presumed).find(|(file, _)| file == probes::FILE);
            let is_angled =
                error.position.is_some_and(|at| at.contents().get(at.offset()) == Some(&b'<'));
            match probe {
                Some((_, line)) => sorted.in_probes.push((line, error.message)),
                None if is_angled && error.message.ends_with("file not found") => {
                    sorted.missing.push(error)
                }
                None => {
                    sorted
                        .causes
                        .extend(causes(&error).map(|cause| (cause.place(), sorted.errors.len())));
                    sorted.errors.push(error);
                }
            }
        }
        sorted
    }

    fn causes_in(&self, declaration: Cursor) -> impl Iterator<Item = (Place, usize)> {
        let (start, end) = declaration.extent().places().into_inner();
        self.causes.range((start, 0)..=(end, usize::MAX)).copied()
    }

    pub fn in_probe(&self, index: usize) -> Option<String> {
        let found = self.in_probes.iter().find(|(line, _)| *line as usize == index + 1);
        found.map(|(_, message)| message.clone())
    }

    pub fn missing_headers(&self) -> impl Iterator<Item = Diagnostic> {
        self.missing.iter().map(|error| {
            let hint = match error.message.split(['\'', '/']).nth(1) {
                Some("cub") => "CUB is not supported",
                Some("thrust") => THRUST,
                Some("cuda") => "this part of libcu++ is not supported",
                _ => "it was skipped as a host header; if device code needs it, name its folder with -I",
            };
            Diagnostic { is_error: false, ..convert(error).hint(hint) }
        })
    }

    /// The errors that are not inside a declaration for the host, or all of them.
    pub fn outside_host_code(&self, all: bool) -> Vec<Diagnostic> {
        if self.errors.is_empty() {
            return Vec::new();
        }
        let (mut device, mut host) = (Vec::new(), Vec::new());
        classify(user_declarations(self.unit.root()), &mut device, &mut host);
        let [device, host] = [device, host].map(|declarations| {
            declarations
                .into_iter()
                .flat_map(|d| self.causes_in(d))
                .map(|(place, _)| place)
                .collect::<BTreeSet<_>>()
        });
        let matters = |error: &&libclang::Diagnostic| {
            let Some(origin) = causes(error).last() else { return true };
            // A declaration that clang dropped whole leaves only its line to judge by.
            let is_for_device =
                |text: &str| ["#", "__global__", "__device__"].iter().any(|w| text.contains(w));
            let line = locate(origin).map(|location| location.text);
            all || device.contains(&origin.place())
                || line.as_ref().is_some_and(|text| text.trim_start().starts_with('#'))
                || !host.contains(&origin.place()) && line.is_none_or(|text| is_for_device(&text))
        };
        self.errors.iter().filter(matters).map(convert).collect()
    }

    /// The errors in `root` and in every declaration that it depends on. A declaration can look
    /// sound without being so: after `typedef missing real;`, clang takes `real` for `int`.
    pub fn reached_from(&self, root: Cursor<'u>) -> Vec<Diagnostic> {
        if self.errors.is_empty() {
            return Vec::new();
        }
        let (mut seen, mut pending) = (HashSet::from([root]), vec![root]);
        let mut reached = BTreeSet::new();
        while let Some(declaration) = pending.pop() {
            let mut reach = |target: Cursor<'u>| {
                let target = target.definition().unwrap_or(target);
                let is_scope = matches!(target.kind(), Kind::Namespace | Kind::TranslationUnit);
                if target.is_declaration() && !is_scope && seen.insert(target) {
                    pending.push(target);
                }
            };
            for part in parts_of(declaration) {
                reached.extend(
                    self.causes_in(part).filter(|_| !part.is_built_in()).map(|(_, error)| error),
                );
                part.walk(&mut |node| {
                    node.referenced().into_iter().filter(|d| *d != node).for_each(&mut reach)
                });
            }
        }
        reached.into_iter().map(|index| convert(&self.errors[index])).collect()
    }
}

/// What using a declaration depends on. A class's methods count only when they are called.
fn parts_of(declaration: Cursor) -> Vec<Cursor> {
    if !is_class(declaration) {
        return vec![declaration];
    }
    let is_data =
        |member: &Cursor| matches!(member.kind(), Kind::Field | Kind::Base | Kind::Destructor);
    declaration.children().into_iter().filter(is_data).collect()
}

fn is_class(declaration: Cursor) -> bool {
    declaration.is_record()
        || matches!(declaration.kind(), Kind::ClassTemplate | Kind::PartialSpecialization)
}

fn classify<'u>(
    declarations: Vec<Cursor<'u>>,
    device: &mut Vec<Cursor<'u>>,
    host: &mut Vec<Cursor<'u>>,
) {
    for declaration in declarations {
        if is_class(declaration) {
            classify(declaration.children(), device, host);
            continue;
        }
        let attributes = [Kind::CudaDevice, Kind::CudaGlobal, Kind::CudaConstant, Kind::CudaShared];
        let is_device = declaration.kind_name() == "StaticAssert"
            || attributes.into_iter().any(|attribute| declaration.has(attribute));
        if is_device { &mut *device } else { &mut *host }.push(declaration);
    }
}

/// Where an error is, and then the uses that led clang there, outermost last.
fn causes<'u>(error: &libclang::Diagnostic<'u>) -> impl Iterator<Item = Position<'u>> {
    let is_use = |note: &&libclang::Diagnostic| {
        ["requested here", "required here", "called by"]
            .iter()
            .any(|phrase| note.message.contains(phrase))
    };
    error
        .position
        .into_iter()
        .chain(error.notes.iter().filter(is_use).filter_map(|note| note.position))
}

/// The library of NVIDIA's that a message about an unknown name is about, and what to use instead.
fn absent_library(message: &str) -> Option<(String, &'static str)> {
    let quoted: Vec<_> = message.split('\'').skip(1).step_by(2).collect();
    match quoted[..] {
        _ if !["use of undeclared identifier", "no "].iter().any(|s| message.starts_with(s)) => {
            None
        }
        ["cub"] => Some(("CUB".into(), "use `cooperative_groups::reduce`, its scans, or shuffles")),
        ["thrust"] => Some(("Thrust".into(), THRUST)),
        [name, "thrust"] => Some((format!("`thrust::{name}`"), THRUST)),
        [name, "cuda" | "cuda::std"] if name.contains("barrier") || name.contains("pipeline") => {
            Some((format!("`cuda::{name}`"), "use `__syncthreads` or cooperative groups"))
        }
        _ => None,
    }
}

const THRUST: &str = "of Thrust, only complex numbers, tuples, pairs and functors are built in";

fn convert(error: &libclang::Diagnostic) -> Diagnostic {
    const MAX_NOTES: usize = 4;
    let location = causes(error).find_map(locate);
    if error.message.starts_with("reference to __global__ function") {
        return Diagnostic::error("dynamic parallelism is not supported")
            .at(location)
            .hint("launch the kernel from the host");
    }
    if let Some((library, hint)) = absent_library(&error.message) {
        return Diagnostic::error(format!("{library} is not supported")).at(location).hint(hint);
    }
    let notes = (error.notes.iter())
        .filter_map(|note| Some((note.message.clone(), locate(note.position?)?)))
        .filter(|(_, place)| Some(place) != location.as_ref());
    Diagnostic {
        notes: notes.take(MAX_NOTES).collect(),
        ..Diagnostic::error(&error.message).at(location.clone())
    }
}
