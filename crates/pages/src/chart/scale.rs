/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least this.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least * 0.999).unwrap_or(10.0 * power)
}

/// As many of the placed labels as fit, when each needs more room than it has. Round numbers are kept first.
pub fn thinned(labels: &[(f64, String)], needed: f64, room: f64) -> impl Iterator<Item = &(f64, String)> {
    let every = round_step((needed / room.max(0.001)).max(1.0)) as usize;
    let is_round = |label: &(f64, String)| label.1.parse().is_ok_and(|number: i64| number % every as i64 == 0);
    labels.iter().skip(labels.iter().take(every).position(is_round).unwrap_or(0)).step_by(every)
}

/// Round numbers that take in `low` and `high`, in about `most` steps of at least `finest`.
pub struct Ticks {
    pub values: Vec<f64>,
    step: f64,
}

impl Ticks {
    pub fn new(low: f64, high: f64, most: f64, finest: f64) -> Self {
        let step = round_step(((high - low) / most).max(finest).max(high.abs() * 1e-12));
        let first = (low / step + 1e-9).floor() as i64;
        let last = ((high / step - 1e-9).ceil() as i64).max(first + 1);
        Self { values: (first..=last).map(|tick| tick as f64 * step).collect(), step }
    }

    pub fn label(&self, value: f64, is_chance: bool) -> String {
        let (times, unit) = if is_chance { (100.0, "%") } else { (1.0, "") };
        if value == 0.0 {
            return format!("0{unit}");
        }
        let places = (-(self.step * times).log10() - 1e-9).ceil().max(0.0) as usize;
        format!("{:.places$}{unit}", value * times)
    }
}

/// Takes values from one span to another.
pub fn linear((low, high): (f64, f64), (start, end): (f64, f64)) -> impl Fn(f64) -> f64 + Copy {
    move |value| start + (end - start) * if high > low { (value - low) / (high - low) } else { 0.5 }
}
