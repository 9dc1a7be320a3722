//! A line that says what a build is doing. It shows only on a terminal, and is gone when its step ends.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A step of a build, which lasts until this is dropped.
pub struct Progress(ProgressBar);

fn style(measure: &str) -> ProgressStyle {
    let template = format!("{{spinner:.green}} {{prefix}} {{elapsed:.dim}} {measure}{{wide_msg:.dim}}");
    ProgressStyle::with_template(&template).expect("the template is valid").progress_chars("=> ")
}

impl Progress {
    /// Shows that `step` has begun.
    pub fn begin(step: &str) -> Progress {
        let bar = ProgressBar::new_spinner().with_style(style(""));
        let bar = bar.with_prefix(step.to_owned()).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Progress(bar)
    }

    /// Shows from now on how much is done of the step, which has this much `work`.
    pub fn expect(&self, work: usize) {
        self.0.set_length(work as u64);
        self.0.set_style(style("[{bar:20}] {percent}% "));
    }

    /// Notes that some of that work is done.
    pub fn advance(&self, work: usize) {
        self.0.inc(work as u64);
    }

    /// Shows what the step is doing.
    pub fn detail(&self, detail: &str) {
        self.0.set_message(detail.to_owned());
    }
}
