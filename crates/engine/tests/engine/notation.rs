//! Spellings of dice notation: what each means, and what is said of those that are refused.

use rollbook_engine::{Expression, HandThrown};

#[test]
fn each_spelling_has_its_one_meaning() {
    let rolls: [(&str, &[i64], i64, Option<bool>); 24] = [
        ("6 x d2", &[1, 2, 1, 2, 1, 2], 9, None),
        ("2x d6/2", &[3, 5], 3, None),
        ("2x d20+5 >= 15", &[10, 9], 1, None),
        ("2×d6 − 1 – 1", &[4], 6, None),
        ("floor (d6 / 2)", &[5], 2, None),
        ("MAX(D6, 2)", &[1], 2, None),
        ("d%%10", &[47], 7, None),
        ("-2**2 + 2^3^2", &[], 508, None),
        ("(-2)**63", &[], i64::MIN, None),
        ("(-9223372036854775807-1) % -1", &[], 0, None),
        ("(2d6+1)[fire] + 3 [strength] # a comment", &[1, 2], 7, None),
        ("0 * d6", &[3], 0, None),
        ("(d2)d20cs>=15", &[1, 15], 1, None),
        ("3d6!pl1", &[6, 1, 2, 3], 11, None),
        ("3d6sd1", &[6, 1, 2], 8, None),
        ("2d6mi2ma5", &[1, 6], 7, None),
        ("2d6!>=5+2", &[5, 1, 2], 10, None),
        ("1d6!!>=8", &[6, 2], 8, Some(true)),
        ("2d6!>=(5)", &[5, 1], 6, Some(true)),
        ("2d6>=7", &[3, 3], 6, Some(false)),
        ("(2d10)>7", &[4, 4], 8, Some(true)),
        ("{d20,d20}kh1≥15", &[3, 15], 15, Some(true)),
        ("d20>d12", &[5, 5], 5, Some(false)),
        ("d6/2 > 1", &[3], 1, Some(true)),
    ];
    for (text, faces, total, success) in rolls {
        let roll = Expression::parse(text).and_then(|parsed| parsed.roll(&mut HandThrown::new(faces)));
        assert_eq!(roll.map(|roll| (roll.total, roll.success)), Ok((total, success)), "{text}");
    }
}

#[test]
fn a_refusal_points_at_its_place_and_offers_a_spelling() {
    let texts = "; (); 1d6+; 1d20 stealth; 4d6 kh3; 1 0; 1d6); 1d6+2x3; flor(1); max(); abs(1,2); 1.5d6; 1d0; (-1)d6; \
        2d6ro<2; 5d10cs>9; 4d6kh3!; 4d6kh3min2; 4d6p1; 4d6pl; 3d6e; 4d6r1ro2; 4d6!xo; 4d6min2min3; 4d6min5max2; \
        1d20cs>=19; 1d20cf1; 1d20cs20f1; 5d10cs>=8cf1; 5d10cf1f2; 5d10f1; 1d1!; 1d6r<7; 1d6r7; 3d6x10; {4d6+3d8}k4; \
        {d8,d6}cs>3; 3d6!=6; 1d20!>=15; 1d20!>=15 [luck] # why; 2d6!!>=8; 5d10>7; 5d10>=7; 1d20>15; {5d6!!}>8; \
        1 < d6 < 5; 2**-1; 1/0; 0*(1/0); 2**63; 9223372036854775807+d6; abs(-9223372036854775807-1); 0x d6; d6[\x1b]";
    let refusal = |text: &str| {
        let refusal = Expression::parse(text).and_then(|parsed| parsed.odds()).expect_err(text);
        let place = refusal.place().unwrap_or_else(|| panic!("the refusal of {text} has no place"));
        format!("{}\n{:>column$} {refusal}\n", text.escape_debug(), "^", column = place.column)
    };
    insta::assert_snapshot!(texts.split("; ").map(refusal).collect::<String>());
}

#[test]
fn any_chance_of_dividing_by_zero_is_refused_however_small() {
    let odds = |text: &str| Expression::parse(text).unwrap().odds().map(drop).map_err(|why| why.to_string());
    for text in ["1/(100d6-100)", "1/(1000d6-1000)", "1%(1000d6-5999)", "1//(d6!-3001)", "1/(7000-10000d6/2)"] {
        assert_eq!(odds(text), Err("this divides by zero".into()), "{text}");
    }
    for text in ["1/(1000d6-999)", "1/(1000d6-6001)", "100/d6!", "1/(d6!-6)", "1/(d6r1!-1)"] {
        assert_eq!(odds(text), Ok(()), "{text}");
    }
}

#[test]
fn a_roll_shows_each_die_and_names_what_its_conditions_pick() {
    let rolls: [(&str, &[i64]); 7] = [
        ("2d6ro<3 + 1d8[fire]", &[1, 2, 5, 7]),
        ("4d6kh3", &[3, 1, 6, 4]),
        ("2d6!p", &[6, 6, 2, 3]),
        ("3d10!!sdcs>=8f1", &[1, 10, 4, 8]),
        ("{d8, d6+1}kh1 >= 5", &[3, 4]),
        ("2x d6/2", &[3, 6]),
        ("d6min3 / 2", &[1]),
    ];
    let explained = |(text, faces)| Expression::parse(text).unwrap().explain(&mut HandThrown::new(faces)).unwrap();
    insta::assert_snapshot!(rolls.map(|roll| explained(roll).explanation.join("\n")).join("\n\n"));
}
