//! Words the progress line, with an estimate of the time left.

use std::collections::VecDeque;

/// Quick runs show nothing.
const QUIET_SECONDS: f64 = 0.5;
const SECONDS_BETWEEN_LINES: f64 = 0.2;
/// The rate is taken over this many lines, as work tends to slow down with size.
const SAMPLES: usize = 25;

#[derive(Clone, Copy)]
pub struct Count {
    pub task: &'static str,
    pub done: u64,
    pub total: Option<u64>,
}

#[derive(Default)]
pub struct Tracker {
    latest: Option<Count>,
    is_led: bool,
    /// When the work was first heard of.
    began: Option<f64>,
    shown_at: f64,
    /// The time and the count at each recent line of the present task.
    samples: VecDeque<(f64, u64)>,
}

impl Tracker {
    /// From now on, only such counts are shown.
    pub fn lead(&mut self, progress: Count, now: f64) {
        self.is_led = true;
        self.update(progress, now);
    }

    pub fn follow(&mut self, progress: Count, now: f64) {
        if !self.is_led {
            self.update(progress, now);
        }
    }

    fn update(&mut self, progress: Count, now: f64) {
        let goes_on =
            self.latest.is_some_and(|last| last.task == progress.task && last.done <= progress.done);
        if !goes_on {
            self.samples.clear();
        }
        self.began.get_or_insert(now);
        self.latest = Some(progress);
    }

    /// The line to show, if one is due.
    pub fn line(&mut self, now: f64) -> Option<String> {
        let Count { task, done, total } = self.latest?;
        let elapsed = now - self.began?;
        if elapsed < QUIET_SECONDS || now < self.shown_at + SECONDS_BETWEEN_LINES {
            return None;
        }
        self.shown_at = now;
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back((now, done));
        let Some(total) = total.filter(|total| *total >= done.max(1)) else {
            return Some(format!("{} {task} in {}", grouped(done), duration(elapsed)));
        };
        let percent = u128::from(done) * 100 / u128::from(total);
        let mut line = format!("{percent}%: {} {task}", grouped(done));
        let (then, done_then) = self.samples[0];
        if done > done_then {
            let left = (total - done) as f64 * (now - then) / (done - done_then) as f64;
            line += &format!(", about {} left", duration(left));
        }
        Some(line)
    }
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn duration(seconds: f64) -> String {
    let (length, unit) = [(86_400.0, "days"), (3600.0, "h"), (60.0, "min")]
        .into_iter()
        .find(|(length, _)| seconds >= 2.0 * length)
        .unwrap_or((1.0, "s"));
    format!("{:.0} {unit}", (seconds / length).max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_follows_the_rate() {
        let mut tracker = Tracker::default();
        let mut line_at = |now, done| {
            tracker.follow(Count { task: "heaps solved", done, total: Some(1_000_000) }, now);
            tracker.line(now)
        };
        assert_eq!(line_at(0.0, 0), None);
        assert_eq!(line_at(1.0, 8000).unwrap(), "0%: 8,000 heaps solved");
        assert_eq!(line_at(2.0, 10_000).unwrap(), "1%: 10,000 heaps solved, about 8 min left");
    }
}
