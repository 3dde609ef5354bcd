/// A chance in words. Only what is impossible reads 0%, and only what is certain reads 100%.
/// `error_bound` is the probability that the answer left out, where a chance may be hiding.
pub fn percent(chance: f64, error_bound: f64) -> String {
    let exact = error_bound == 0.0;
    match 100.0 * chance {
        0.0 if exact => "0%".to_owned(),
        ..1e-10 => "under 1e-12".to_owned(),
        ..0.01 => format!("{}%", significant(100.0 * chance)),
        share @ (..1.0 | 99.0..99.99) => format!("{share:.2}%"),
        share @ ..99.0 => format!("{share:.1}%"),
        _ if exact && chance >= 1.0 => "100%".to_owned(),
        _ => "over 99.99%".to_owned(),
    }
}

/// A mean or a deviation, with no more places than help.
pub fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 0.01 {
        return if value.abs() < 1e-12 { "0".to_owned() } else { significant(value) };
    }
    let text = format!("{value:.2}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Two significant figures of a small number.
fn significant(value: f64) -> String {
    let places = (1.0 - value.abs().log10().floor()) as usize;
    format!("{value:.places$}")
}

#[cfg(test)]
mod tests {
    use super::percent;

    #[test]
    fn only_the_impossible_and_the_certain_read_as_0_and_100() {
        let shown = [0.0, 1e-13, 3e-7, 0.004, 0.5, 0.9996, 0.99999, 1.0].map(|chance| percent(chance, 0.0));
        assert_eq!(shown, ["0%", "under 1e-12", "0.000030%", "0.40%", "50.0%", "99.96%", "over 99.99%", "100%"]);
        assert_eq!([0.0, 1.0].map(|chance| percent(chance, 1e-15)), ["under 1e-12", "over 99.99%"]);
    }
}
