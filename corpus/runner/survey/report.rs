//! Counts kernels, and ranks the causes of failure.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::file::{Event, Kernel};

/// From worst to best. A kernel that several files include has the best of its outcomes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    NoInstance,
    Failed(String),
    Built,
}

#[derive(Default)]
pub struct Report {
    kernels: BTreeMap<Kernel, Outcome>,
    files: usize,
    /// Each file with an error or a failed kernel, and the first cause.
    faulty_files: Vec<(String, String)>,
}

impl Report {
    /// `crash` is why the file's events stopped early.
    pub fn add(&mut self, path: &Path, events: Vec<Event>, crash: Option<String>) {
        let crash = crash.map(|reason| format!("the process ended: {reason}"));
        let (mut defined, mut causes, mut fault) = (Vec::new(), HashMap::new(), crash.clone());
        for event in events {
            match event {
                Event::Defined { kernel, instances } => defined.push((kernel, instances)),
                Event::Error(message) => _ = fault.get_or_insert(message),
                Event::Built { instance } => _ = causes.insert(instance, None),
                Event::Failed { instance, cause } => {
                    fault.get_or_insert(cause.clone());
                    causes.insert(instance, Some(cause));
                }
            }
        }
        for (kernel, instances) in defined {
            let cause =
                instances.iter().find_map(|name| causes.get(name).unwrap_or(&crash).clone());
            let outcome = match cause {
                Some(cause) => Outcome::Failed(cause),
                None if instances.is_empty() => Outcome::NoInstance,
                None => Outcome::Built,
            };
            let best = self.kernels.entry(kernel).or_insert(Outcome::NoInstance);
            if outcome > *best {
                *best = outcome;
            }
        }
        self.files += 1;
        self.faulty_files.extend(fault.map(|cause| (cause, path.display().to_string())));
    }

    fn built(&self) -> usize {
        self.kernels.values().filter(|outcome| **outcome == Outcome::Built).count()
    }

    pub fn percentage(&self) -> f64 {
        100.0 * self.built() as f64 / self.kernels.len().max(1) as f64
    }

    pub fn render(&self, list: bool) -> String {
        let failures = self.kernels.iter().filter_map(|(Kernel { file, line, name }, outcome)| {
            let cause = match outcome {
                Outcome::Built => return None,
                Outcome::NoInstance => "no instance of the template is named",
                Outcome::Failed(cause) => cause,
            };
            Some((cause.to_string(), format!("{}:{line} {name}", file.display())))
        });
        format!(
            "{} of {} kernels translate and build ({:.1}%)\n{}{} of {} files have no error\n{}",
            self.built(),
            self.kernels.len(),
            self.percentage(),
            ranked(failures, list),
            self.files - self.faulty_files.len(),
            self.files,
            ranked(self.faulty_files.iter().cloned(), list),
        )
    }
}

/// A line for each cause, the commonest first.
fn ranked(failures: impl Iterator<Item = (String, String)>, list: bool) -> String {
    let mut causes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    failures.for_each(|(cause, place)| causes.entry(cause).or_default().push(place));
    let mut causes = Vec::from_iter(causes);
    causes.sort_by_key(|(_, places)| std::cmp::Reverse(places.len()));
    let mut text = String::new();
    for (cause, places) in causes {
        text += &format!("{:6}  {cause}\n", places.len());
        text.extend(places.iter().filter(|_| list).map(|place| format!("          {place}\n")));
    }
    text
}
