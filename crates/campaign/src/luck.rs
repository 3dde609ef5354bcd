use std::collections::BTreeMap;

use rollbook_engine::Result;
use serde::Serialize;

use crate::{Campaign, LogRange, Visibility};

/// A character's own faces, against those that fair dice would give.
#[derive(Debug, Serialize)]
pub struct Luck {
    pub name: String,
    pub dice: Vec<DieLuck>,
    /// How many standard deviations above fair dice, with each face weighed alike. Null until a die is thrown.
    pub deviations: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct DieLuck {
    pub sides: u32,
    pub thrown: u64,
    pub mean: f64,
    pub expected_mean: f64,
    /// How often each face came up.
    pub faces: BTreeMap<i32, u64>,
    pub expected_each: f64,
}

impl Campaign<'_> {
    /// With `open_only`, it counts just the dice that the player has seen.
    pub fn luck(&self, id: u32, open_only: bool) -> Result<Luck> {
        let mut counts: BTreeMap<(u32, i32), BTreeMap<i32, u64>> = BTreeMap::new();
        let mut page = self.ledger.entries_after(0, LogRange::PAGE, Some(id))?;
        while let Some(last) = page.last().map(|entry| entry.id) {
            let checks = page.iter().flat_map(|entry| entry.check.as_deref().into_iter().chain(&entry.rolls));
            let own = checks.filter(|check| matches!(&check.bound.actors[..], [only] if only.id == id));
            let seen = own.filter(|check| !open_only || check.bound.visibility == Visibility::Open);
            for throw in
                seen.flat_map(|check| check.explanation.throws().skip(check.replayed)).filter(|throw| throw.own)
            {
                for face in &throw.faces {
                    let lowest = if face.sides == 3 && throw.dice.contains("dF") { -1 } else { 1 };
                    *counts.entry((face.sides, lowest)).or_default().entry(face.face).or_default() += 1;
                }
            }
            page = self.ledger.entries_after(last, LogRange::PAGE, Some(id))?;
        }
        let die = |((sides, lowest), faces): ((u32, i32), BTreeMap<i32, u64>)| {
            let thrown: u64 = faces.values().sum();
            let mean = faces.iter().map(|(&face, &count)| f64::from(face) * count as f64).sum::<f64>() / thrown as f64;
            let expected_mean = f64::from(lowest) + f64::from(sides - 1) / 2.0;
            DieLuck { sides, thrown, mean, expected_mean, faces, expected_each: thrown as f64 / f64::from(sides) }
        };
        let dice: Vec<_> = counts.into_iter().filter(|(die, _)| die.0 > 1).map(die).collect();
        let above = |die: &DieLuck| {
            die.thrown as f64 * (die.mean - die.expected_mean) / ((f64::from(die.sides).powi(2) - 1.0) / 12.0).sqrt()
        };
        let thrown: u64 = dice.iter().map(|die| die.thrown).sum();
        let deviations = (thrown > 0).then(|| dice.iter().map(above).sum::<f64>() / (thrown as f64).sqrt());
        Ok(Luck { name: self.name_of(id)?, dice, deviations })
    }
}

impl Luck {
    pub fn verdict(&self) -> &'static str {
        match self.deviations {
            None => "no dice thrown yet",
            Some(..-2.0) => "very unlucky",
            Some(..-1.0) => "a little unlucky",
            Some(..1.0) => "about as lucky as fair dice",
            Some(..2.0) => "a little lucky",
            Some(_) => "very lucky",
        }
    }
}
