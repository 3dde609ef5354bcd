//! The dice that the program throws itself.

use rollbook_engine::{Expression, Generator};

fn faces(text: &str, seed: u64) -> Vec<i32> {
    let roll = Expression::parse(text).unwrap().roll(&mut Generator::seeded(seed)).unwrap();
    roll.dice.iter().map(|die| die.face).collect()
}

#[test]
fn a_seed_gives_the_same_faces_in_every_version() {
    let thrown = [("10d20", 0), ("10d6", 7), ("6dF", 42), ("3d1000000000", u64::MAX)];
    let lines = thrown.map(|(text, seed)| format!("{text} --seed {seed}: {:?}", faces(text, seed)));
    insta::assert_snapshot!(lines.join("\n"));
}

/// Pearson's test, with the Wilson-Hilferty transform to a normal score. Too even is as suspect as too uneven.
fn assert_even(bins: usize, thrown: impl Iterator<Item = i32>, what: &str) {
    let mut counts = vec![0.0; bins];
    thrown.for_each(|bin| counts[bin as usize] += 1.0);
    let (expected, freedom) = (counts.iter().sum::<f64>() / bins as f64, bins as f64 - 1.0);
    let statistic: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    let variance = 2.0 / (9.0 * freedom);
    let score = ((statistic / freedom).cbrt() - 1.0 + variance) / variance.sqrt();
    assert!(score.abs() < 4.0, "{what} lie {score} deviations from even");
}

#[test]
fn faces_are_even() {
    for sides in [2, 3, 4, 6, 8, 10, 12, 20, 100] {
        let thrown = faces(&format!("100000d{sides}"), sides);
        assert_even(sides as usize, thrown.iter().map(|face| face - 1), &format!("the faces of a d{sides}"));
    }
}

/// 2^32 is 4.5 times these sides, so with no rejection every other face would have five words to its neighbour's four.
#[test]
fn faces_are_even_where_the_sides_do_not_divide_the_generators_words() {
    assert_even(2, faces("20000d954437177", 1).iter().map(|face| face % 2), "odd and even faces");
    assert_even(2, faces("20000d954437176", 1).iter().map(|face| i32::from(face % 64 < 32)), "blocks of faces");
}

#[test]
fn a_face_tells_nothing_of_the_next_nor_of_the_next_seeds() {
    assert_even(36, faces("100000d6", 3).chunks(2).map(|pair| 6 * pair[0] + pair[1] - 7), "pairs of faces");
    assert_even(20, (0..10_000).map(|seed| faces("d20", seed)[0] - 1), "the first faces of seeds");
}
