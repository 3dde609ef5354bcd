use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::dense::{Dense, DenseSlice};
use crate::value::Value;

/// The chance of each value, in ascending order with null last.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution(pub(super) Storage);

#[derive(Clone, Debug, PartialEq)]
pub enum Storage {
    Dense(Dense),
    /// The entries, and the probability that was cut.
    Sparse(Vec<(Value, f64)>, f64),
}

impl Distribution {
    /// Each value that can occur, with its chance.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Value, f64)> {
        static NO_NUMBERS: LazyLock<Dense> = LazyLock::new(Dense::default);
        let (dense, sparse) = match &self.0 {
            Storage::Dense(dense) => (dense, &[][..]),
            Storage::Sparse(entries, _) => (&*NO_NUMBERS, &entries[..]),
        };
        dense.dense_slice().iter().map(|(number, chance)| (Value::Whole(number), chance)).chain(sparse.iter().cloned())
    }

    /// The chance of one value.
    pub fn chance(&self, value: &Value) -> f64 {
        self.iter().find(|entry| entry.0 == *value).map_or(0.0, |entry| entry.1)
    }

    /// True counts 1 and false 0; null is left out and the rest rescaled. None if there is nothing to average.
    pub fn mean(&self) -> Option<f64> {
        let Storage::Dense(Dense { low, chances, .. }) = &self.0 else { return self.average(|number| number) };
        let (mut moments, mut places) = ([0.0; 4], [0.0, 1.0, 2.0, 3.0]);
        let mut add = |chunk: &[f64]| {
            chunk.iter().zip(&mut moments).zip(places).for_each(|((chance, moment), place)| *moment += place * chance);
            places = places.map(|place| place + 4.0);
        };
        let (chunks, rest) = chances.as_chunks::<4>();
        chunks.iter().for_each(|chunk| add(chunk));
        add(rest);
        (!chances.is_empty()).then(|| *low as f64 + moments.iter().sum::<f64>() / super::dense::sum(chances))
    }

    /// The standard deviation, on the same terms as the mean.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean()?;
        self.average(|number| (number - mean).powi(2)).map(f64::sqrt)
    }

    /// The least value that is reached or undercut with at least this chance, from 0 to 1. Null is left out.
    pub fn percentile(&self, share: f64) -> Option<Value> {
        let known = || self.iter().filter(|entry| !entry.0.is_null());
        let mut left = (share - 1e-12) * known().map(|entry| entry.1).sum::<f64>();
        let mut reached = |entry: &(Value, f64)| {
            left -= entry.1;
            left <= 0.0
        };
        known().find(&mut reached).map(|entry| entry.0)
    }

    fn average(&self, of: impl Fn(f64) -> f64) -> Option<f64> {
        let numbers = self.iter().filter_map(|(value, chance)| Some((of(value.as_f64()?), chance)));
        let (total, mass) =
            numbers.fold((0.0, 0.0), |(total, mass), (number, chance)| (total + number * chance, mass + chance));
        (mass > 0.0).then(|| total / mass)
    }

    /// The one value that it can be, if there is only one.
    pub fn only(&self) -> Option<Value> {
        let mut entries = self.iter();
        entries.next().filter(|_| entries.next().is_none()).map(|entry| entry.0)
    }

    pub(super) fn dense_slice(&self) -> Option<DenseSlice<'_>> {
        if let Storage::Dense(dense) = &self.0 { Some(dense.dense_slice()) } else { None }
    }

    /// An upper bound on its entries.
    pub(super) fn width(&self) -> usize {
        match &self.0 {
            Storage::Dense(dense) => dense.chances.len(),
            Storage::Sparse(entries, _) => entries.len(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.width() * if self.dense_slice().is_some() { size_of::<f64>() } else { size_of::<(Value, f64)>() }
    }

    pub(super) fn lost_mut(&mut self) -> &mut f64 {
        let (Storage::Dense(Dense { lost, .. }) | Storage::Sparse(_, lost)) = &mut self.0;
        lost
    }
}

/// A distribution's shape in JSON.
#[derive(Serialize, Deserialize, JsonSchema)]
struct DistributionJson<Entries> {
    /// True counts 1 and false 0; null is left out and the rest rescaled. Null if there is nothing to average.
    mean: Option<f64>,
    /// Pairs of a value and its chance, ascending, with null last.
    distribution: Entries,
}

struct JsonEntries<'a>(&'a Distribution);

impl Serialize for JsonEntries<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.0.0 {
            Storage::Dense(dense) => out.collect_seq(dense.dense_slice().iter()),
            Storage::Sparse(entries, _) => entries.serialize(out),
        }
    }
}

impl Serialize for Distribution {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        DistributionJson { mean: self.mean(), distribution: JsonEntries(self) }.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Distribution {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        DistributionJson::deserialize(input).map(|json| Self(Storage::Sparse(json.distribution, 0.0)))
    }
}

impl JsonSchema for Distribution {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Distribution".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        DistributionJson::<Vec<(Value, f64)>>::json_schema(generator)
    }
}
