//! A line that says what a build is doing. It shows only on a terminal, and is gone when its step ends.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A step of a build, which lasts until this is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Shows that `step` has begun.
    pub fn begin(step: &str) -> Progress {
        let style = ProgressStyle::with_template("{spinner:.green} {prefix} {elapsed:.dim} {wide_msg:.dim}");
        let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        let bar = bar.with_prefix(step.to_owned()).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Progress(bar)
    }

    /// Shows how far the step has come.
    pub fn detail(&self, detail: &str) {
        self.0.set_message(detail.to_owned());
    }
}
