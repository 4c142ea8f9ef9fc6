//! Noticing that a source was saved.

use std::fs;
use std::path::{Path, PathBuf};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashSet;

use crate::failure::{Failure, Outcome};

/// Folders are watched rather than files, since many editors save by putting a new file in place.
pub struct Watch {
    watcher: RecommendedWatcher,
    files: FxHashSet<PathBuf>,
}

impl Watch {
    /// `on_change` hears of every file that changes beside an input.
    pub fn new(inputs: &[PathBuf], on_change: impl Fn(PathBuf) + Send + 'static) -> Outcome<Self> {
        let handler = move |event: notify::Result<Event>| {
            let changes = event.into_iter().filter(|event| !event.kind.is_access());
            changes.flat_map(|event| event.paths).for_each(&on_change);
        };
        let watcher = notify::recommended_watcher(handler).map_err(failure)?;
        let mut watch = Self { watcher, files: FxHashSet::default() };
        watch.add(inputs).map(|()| watch)
    }

    pub fn add(&mut self, inputs: &[PathBuf]) -> Outcome {
        for path in inputs.iter().filter_map(|path| fs::canonicalize(path).ok()) {
            if let Some(folder) = path.parent().filter(|_| self.files.insert(path.clone())) {
                self.watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failure)?;
            }
        }
        Ok(())
    }

    pub fn is_input(&self, path: &Path) -> bool {
        self.files.contains(path)
    }
}

fn failure(cause: notify::Error) -> Failure {
    Failure::input("watch", format_args!("cannot watch the sources: {cause}"))
}
