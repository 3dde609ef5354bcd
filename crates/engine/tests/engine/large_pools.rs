//! Twins for the fast paths that are too large to play face by face.

use std::collections::BTreeMap;

use rollbook_engine::{Distribution, Expression, Inputs};

use crate::support::{assert_well_formed, with_book};

/// The chance of each number from 0 upwards.
type Chances = Vec<f64>;

fn odds(text: &str) -> Distribution {
    let odds = Expression::parse(text).and_then(|parsed| parsed.odds()).unwrap_or_else(|why| panic!("{text}: {why}"));
    assert_well_formed(&odds, text);
    odds.total.unwrap()
}

fn assert_matches(found: &Distribution, expected: impl IntoIterator<Item = (i64, f64)>, what: &str) {
    let mut gaps: BTreeMap<i64, f64> = found.iter().map(|(total, chance)| (total.as_i64().unwrap(), chance)).collect();
    expected.into_iter().for_each(|(total, chance)| *gaps.entry(total).or_default() -= chance);
    let gap: f64 = gaps.values().map(|gap| gap.abs()).sum();
    assert!(gap < 2e-12, "{what} differs from its twin by {gap:e}");
}

fn assert_twin(text: &str, expected: Chances) {
    assert_matches(&odds(text), (0..).zip(expected), text);
}

fn die(sides: usize) -> Chances {
    (0..=sides).map(|face| if face == 0 { 0.0 } else { 1.0 / sides as f64 }).collect()
}

fn plus(one: &[f64], other: &[f64]) -> Chances {
    let mut sums = vec![0.0; one.len() + other.len() - 1];
    for (start, chance) in other.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
        sums[start..].iter_mut().zip(one).for_each(|(sum, own)| *sum += chance * own);
    }
    sums
}

fn times(count: usize, one: &[f64]) -> Chances {
    (0..count).fold(vec![1.0], |sum, _| plus(&sum, one))
}

/// A die that is thrown again on `from` or more, with `less` taken from each later throw.
fn exploding(sides: usize, from: usize, less: usize) -> Chances {
    let (mut total, mut going) = (vec![], vec![1.0]);
    for throw in 0.. {
        let faces = |again: bool| -> Chances {
            let faces = die(sides).into_iter().enumerate().skip(if throw == 0 { 0 } else { less });
            faces.map(|(face, chance)| if (face >= from) == again { chance } else { 0.0 }).collect()
        };
        let stopped = plus(&going, &faces(false));
        total.resize(stopped.len(), 0.0);
        total.iter_mut().zip(stopped).for_each(|(sum, chance)| *sum += chance);
        going = plus(&going, &faces(true));
        if going.iter().sum::<f64>() < 1e-17 {
            break;
        }
    }
    total
}

#[test]
fn long_and_wide_sums_match_adding_one_die_at_a_time() {
    let pools = [(7, 2), (899, 2), (901, 2), (2001, 2), (567, 3), (100, 6), (348, 6), (349, 6), (1000, 6), (207, 20)];
    for (count, sides) in pools.into_iter().chain([(135, 100), (137, 100), (12, 1000), (2, 5000)]) {
        assert_twin(&format!("{count}d{sides}"), times(count, &die(sides)));
    }
    assert_twin("300dF + 300", times(300, &[1.0 / 3.0; 3]));
    assert_twin("50d6 + 40d8 + 9d100", plus(&plus(&times(50, &die(6)), &times(40, &die(8))), &times(9, &die(100))));
    assert_twin("200x 2d6", times(400, &die(6)));
}

#[test]
fn many_rerolls_clamps_and_counts_match_adding_one_die_at_a_time() {
    assert_twin("300d6r1", times(300, &[0.0, 0.0, 0.2, 0.2, 0.2, 0.2, 0.2]));
    assert_twin("301d4ro1", times(301, &[0.0, 1.0, 5.0, 5.0, 5.0].map(|ways| ways / 16.0)));
    assert_twin("255d4min2", times(255, &[0.0, 0.0, 0.5, 0.25, 0.25]));
    assert_twin("3000d10cs>=8", times(3000, &[0.7, 0.3]));
    assert_twin("500d10cs>=8f1 + 500", times(500, &[0.1, 0.6, 0.3]));
}

#[test]
fn many_explosions_match_adding_one_die_at_a_time() {
    assert_twin("100d6!", times(100, &exploding(6, 6, 0)));
    assert_twin("60d2!!", times(60, &exploding(2, 2, 0)));
    assert_twin("(25d10!>=8)", times(25, &exploding(10, 8, 0)));
    assert_twin("(3d6!>=2)", times(3, &exploding(6, 2, 0)));
    assert_twin("40d6!p", times(40, &exploding(6, 6, 1)));
    assert_twin("5d20! + 4d12!", plus(&times(5, &exploding(20, 20, 0)), &times(4, &exploding(12, 12, 0))));
}

#[test]
fn operators_on_wide_sides_match_trying_every_pair() {
    let (left, right) = (times(30, &die(10)), times(3, &die(100)));
    let assert_pairs = |text: &str, apply: fn(i64, i64) -> i64| {
        let with = |(one, chance): (i64, f64)| {
            (3..).zip(&right[3..]).map(move |(other, also)| (apply(one - 150, other), chance * also))
        };
        assert_matches(&odds(text), (0..).zip(left.clone()).flat_map(with), text);
    };
    assert_pairs("(30d10-150) - 3d100", |one, other| one - other);
    assert_pairs("(30d10-150) * 3d100", |one, other| one * other);
    assert_pairs("(30d10-150) // 3d100", i64::div_euclid);
    assert_pairs("(30d10-150) % 3d100", i64::rem_euclid);
    assert_pairs("max(30d10-150, 3d100)", i64::max);
    assert_pairs("min(30d10-150, 3d100)", i64::min);
    assert_pairs("(30d10-150 >= 3d100)", |one, other| (one >= other).into());
    assert_pairs("1 * (30d10-150 > 3d100)", |one, other| (one > other).into());
}

/// The kept total is the sum, over each value, of how many kept dice reach it. `places` count from the highest die.
fn mean_of_kept(dice: &[(usize, Chances)], places: std::ops::Range<usize>) -> f64 {
    let kept_reaching = |value: usize| {
        let reaching = dice.iter().fold(vec![1.0], |so_far, (count, one)| {
            let hit: f64 = one.iter().skip(value).sum();
            plus(&so_far, &times(*count, &[1.0 - hit, hit]))
        });
        let kept = |count: usize| count.min(places.end).saturating_sub(places.start) as f64;
        reaching.iter().enumerate().map(|(count, chance)| kept(count) * chance).sum::<f64>()
    };
    (1..dice.iter().map(|kind| kind.1.len()).max().unwrap()).map(kept_reaching).sum()
}

#[test]
fn large_keeps_have_the_mean_of_their_order_statistics() {
    let cases = [
        ("100d6kh50", vec![(100, die(6))], 0..50),
        ("60d20kl10", vec![(60, die(20))], 50..60),
        ("200d10dl1", vec![(200, die(10))], 0..199),
        ("40d12dh5dl10", vec![(40, die(12))], 5..30),
        ("1000d20kh3", vec![(1000, die(20))], 0..3),
        ("5d1000kh2", vec![(5, die(1000))], 0..2),
        ("20d10!!kh10", vec![(20, exploding(10, 10, 0))], 0..10),
        (
            "{d20,d20,d20,3d6,3d6,d12!,d100}kh3",
            vec![(3, die(20)), (2, times(3, &die(6))), (1, exploding(12, 12, 0)), (1, die(100))],
            0..3,
        ),
    ];
    for (text, dice, places) in cases {
        let (found, expected) = (odds(text).mean().unwrap(), mean_of_kept(&dice, places));
        assert!((found / expected - 1.0).abs() < 1e-10, "{text} has the mean {found}, not {expected}");
    }
}

#[test]
fn what_is_kept_and_what_is_dropped_add_up_to_the_whole_exploding_pool() {
    for pool in ["12d6!", "10d10xo>=8", "6d6!p", "8d6r1!>=5min3"] {
        let [whole, kept, dropped] = ["", "kh4", "dh4"].map(|keep| odds(&format!("{pool}{keep}")).mean().unwrap());
        assert!((kept + dropped - whole).abs() < 1e-9, "{pool}: {kept} and {dropped} do not make {whole}");
    }
}

#[test]
fn the_largest_sums_have_their_known_mean_and_deviation() {
    for (count, sides) in [(10_000.0, 6.0), (100_000.0, 6.0), (1000.0, 100.0), (50.0, 10_000.0), (1.0, 1e6f64)] {
        let found = odds(&format!("{count}d{sides}"));
        let (mean, deviation) = (count * (sides + 1.0) / 2.0, (count * (sides * sides - 1.0) / 12.0).sqrt());
        assert!((found.mean().unwrap() / mean - 1.0).abs() < 1e-10, "the mean of {count}d{sides}");
        assert!((found.deviation().unwrap() / deviation - 1.0).abs() < 1e-9, "the deviation of {count}d{sides}");
    }
    assert!((odds("10000d6!").mean().unwrap() - 42_000.0).abs() < 1e-6);
}

#[test]
fn long_loops_match_their_closed_forms() {
    let library = with_book(
        r#"rule wait "Wait" {
          value turns = 0
          repeat { turns += 1 } until roll(d100) == 1
          finish 'over'
        }
        rule gather "Gather" {
          total = 0
          value sixes = 0
          for day in 1..150 {
            let die = roll(d6)
            total += die
            sixes += 1 if die == 6
          }
          finish 'over'
        }
        rule race "Race" {
          let one = 0; let other = 0
          for turn in 1..12 {
            if roll(d2) == 1 { one += roll(d6) } else { other += roll(d6) }
            fail 'never' if one + other > 100
          }
          total = one + other
          finish 'over'
        }"#,
    )
    .unwrap();
    let odds = |id: &str| {
        let odds = library.rule(id).unwrap().odds(&Inputs::default()).unwrap();
        assert_well_formed(&odds, id);
        odds
    };
    let waits = (1..5000).map(|turns| (i64::from(turns), 0.99f64.powi(turns - 1) / 100.0));
    assert_matches(&odds("mine/wait").values["turns"], waits, "the turns");
    let gathered = odds("mine/gather");
    assert_matches(&gathered.values["sixes"], (0..).zip(times(150, &[5.0 / 6.0, 1.0 / 6.0])), "the sixes");
    assert_matches(&gathered.total.unwrap(), (0..).zip(times(150, &die(6))), "the total");
    assert_matches(&odds("mine/race").total.unwrap(), (0..).zip(times(12, &die(6))), "the race");
}
