//! Money moves when the game master says so.

use indexmap::IndexMap;
use rollbook_engine::value::exact::from_printed;
use rollbook_engine::value::{Operator, negate};
use rollbook_engine::wording::{as_typed, field_in_words, listed, quoted};
use rollbook_engine::{Error, ErrorKind, Kind, Mend, Result, Value, refuse};
use serde::Serialize;
use smol_str::SmolStr;

use crate::fact::Fit;
use crate::memory::Audience;
use crate::reader::{Reader, Version, or_null};
use crate::stored::{Change, Character, Clock, Edit, EntryKind, Key, Offer, Payment};
use crate::{Campaign, Family, Logged, Who};

/// What a check has come to, and `settle` has yet to pay.
#[derive(Debug, Serialize)]
pub struct OpenOffer {
    /// Whose check it was.
    pub of: Character,
    /// The check's.
    pub entry: u64,
    /// Such as "Ana pays Grum 180 silver".
    pub text: String,
}

impl Campaign<'_> {
    fn purse(&self) -> Result<&SmolStr> {
        let no_purse = || format!("{} keeps no money; name the field that moves", self.book.title());
        self.sheet.purse.as_ref().ok_or_else(|| Error::new(ErrorKind::BadInput, no_purse()))
    }

    /// Keeps what a check offers in place of its actor's last offer, and gives it in words.
    pub(crate) fn keep_offer(&mut self, actor: u32, offered: &[[Value; 3]], made_at: Clock) -> Result<Option<String>> {
        let id = |who: &Value| if let Value::Character(id) = who { Some(*id) } else { None };
        let payment = |[amount, from, to]: &[Value; 3]| Payment { amount: amount.clone(), from: id(from), to: id(to) };
        let payments: Vec<_> = offered.iter().filter(|offer| !offer[0].is_nothing()).map(payment).collect();
        if payments.is_empty() {
            return Ok(None);
        }
        let line = format!("To `settle`: {}", self.payments_in_words(&payments, self.purse()?)?);
        let offer = Offer { entry: self.next_entry()?, encounter: made_at.encounter, payments };
        self.put(Key::Offer(actor), offer).map(|()| Some(line))
    }

    pub(crate) fn keep_offer_open(&mut self, key: &Key) -> Result<()> {
        let offer = if let Key::Offer(_) = key { self.peek::<Offer>(key)? } else { None };
        offer.map_or(Ok(()), |offer| self.put(key.clone(), Offer { encounter: offer.encounter + 1, ..offer }))
    }

    fn payments_in_words(&self, payments: &[Payment], field: &str) -> Result<String> {
        let words = |Payment { amount, from, to }: &Payment| {
            let sum = format!("{amount:#} {}", field_in_words(field));
            Ok(match (from.map(|id| self.name_of(id)).transpose()?, to.map(|id| self.name_of(id)).transpose()?) {
                (Some(from), Some(to)) => format!("{from} pays {to} {sum}"),
                (Some(from), None) => format!("{from} pays {sum}"),
                (None, to) => format!("{} is paid {sum}", to.unwrap_or_else(|| "someone".to_owned())),
            })
        };
        Ok(listed(payments.iter().map(words).collect::<Result<Vec<_>>>()?, "and"))
    }

    /// This encounter's offers, paid or not, with the latest last.
    fn offers(&self) -> Result<Vec<(u32, Offer)>> {
        let (now, all) = (self.clock()?, self.family::<Offer>(Family::Offers)?.into_iter());
        let mut offers: Vec<_> = all.map(|(key, offer)| (key.characters()[0], offer)).collect();
        offers.retain(|(_, offer)| offer.encounter == now.encounter);
        offers.sort_by_key(|(_, offer)| offer.entry);
        Ok(offers)
    }

    pub(crate) fn open_offers(&self) -> Result<Vec<OpenOffer>> {
        let mut open = Vec::new();
        for (actor, offer) in self.offers()?.iter().filter(|(_, offer)| !offer.payments.is_empty()) {
            let text = self.payments_in_words(&offer.payments, self.sheet.purse.as_deref().unwrap_or_default())?;
            open.extend(self.peek(&Key::Character(*actor))?.map(|of| OpenOffer { of, entry: offer.entry, text }));
        }
        Ok(open)
    }

    /// Pays the latest offer, or this character's, between the purses that are kept.
    pub fn settle(&mut self, who: Option<&Who>, entry: Option<u64>, force: bool) -> Result<Logged> {
        let actor = who.map(|who| self.one(who)).transpose()?;
        let is_meant = |(id, offer): &(u32, Offer)| {
            actor.as_ref().is_none_or(|actor| actor.id == *id) && entry.is_none_or(|entry| entry == offer.entry)
        };
        let latest = self.offers()?.into_iter().rfind(is_meant);
        let Some((actor, offer)) = latest.filter(|(_, offer)| !offer.payments.is_empty()) else {
            let others = self.open_offers()?.into_iter().map(|open| format!("`settle {}`", as_typed(&open.of.name)));
            let hint = match listed(others, "or") {
                none if none.is_empty() => {
                    "a check offers its price until its encounter ends, and `give` moves any sum".to_owned()
                }
                others => format!("for an earlier offer, type {others}"),
            };
            return Err(Error::new(ErrorKind::BadInput, "nothing is left to settle").with_typed_hint(hint));
        };
        let purse = self.purse()?.clone();
        self.depend_on(&Key::Clock);
        let title = format!("Settled: {}", self.payments_in_words(&offer.payments, &purse)?);
        self.transfer(&offer.payments, &purse, force, false)?;
        let none_kept =
            self.changes.is_empty().then(|| format!("No sheet among them keeps `{purse}`, so nothing moves"));
        self.put(Key::Offer(actor), Offer { payments: vec![], ..offer })?;
        self.record_overruled(EntryKind::Pay, [title].into_iter().chain(none_kept).collect(), &[])
    }

    /// Moves money, or any other number on a sheet.
    pub fn give(&mut self, from: &Who, to: &Who, amount: &Value, field: Option<&str>, force: bool) -> Result<Logged> {
        let (from, mut receivers) = (self.one(from)?, self.group(to)?);
        receivers.retain(|one| one.id != from.id);
        let field = match self.place(from.id, field.map_or_else(|| self.purse().map(SmolStr::as_str), Ok)?)? {
            (Key::Field(_, name), input) if matches!(input.kind, Kind::Number { .. }) => (name, input),
            (_, input) => refuse!(BadInput, "{} is not a number that can be given", quoted(&input.name)),
        };
        let number = from_printed(amount.as_str().and_then(Value::parse_number).unwrap_or(amount.clone()));
        let is_whole = matches!(field.1.kind, Kind::Number { whole: true, .. });
        if number.ratio().is_err() || number.order(&0.into()).is_le() || is_whole && number.as_i64().is_none() {
            let kind = if is_whole { "a whole number" } else { "a number" };
            refuse!(BadInput, "the amount is {kind} above 0, and not {}", quoted(&amount.to_string()));
        }
        if receivers.is_empty() {
            refuse!(BadInput, "{} cannot give to themselves", from.name);
        }
        let payment = |to: &Character| Payment { amount: number.clone(), from: Some(from.id), to: Some(to.id) };
        self.transfer(&receivers.iter().map(payment).collect::<Vec<_>>(), &field.0, force, true)?;
        let (names, each) =
            (listed(receivers.iter().map(|one| &one.name), "and"), if receivers.len() > 1 { " each" } else { "" });
        let title = format!("{} gives {names} {number:#} {}{each}", from.name, field_in_words(&field.0));
        self.record_overruled(EntryKind::Pay, vec![title], &[])
    }

    /// A purse that is not kept is left alone or, with `opens_purses`, starts at 0.
    fn transfer(&mut self, payments: &[Payment], field: &SmolStr, force: bool, opens_purses: bool) -> Result<()> {
        let mut gains = IndexMap::<u32, Value>::new();
        for Payment { amount, from, to } in payments {
            for (id, gain) in from.zip(Some(negate(amount)?)).into_iter().chain(to.zip(Some(amount.clone()))) {
                let sum = gains.entry(id).or_insert(0.into());
                *sum = Operator::Add.apply(sum, &gain)?;
            }
        }
        for (id, gain) in gains {
            let (key, is_loss) = (Key::Field(id, field.clone()), gain.order(&0.into()).is_lt());
            let held = or_null(Reader::new(self, Version::Truth).field(id, field))?;
            if held.is_null() && (!opens_purses || is_loss && force) || self.character_by_id(id)?.is_none() {
                continue;
            }
            let left = Operator::Add.apply(if held.is_null() { &Value::Whole(0) } else { &held }, &gain)?;
            let is_short = left.order(&0.into()).is_lt();
            if is_short && is_loss && !force {
                let has = if held.is_null() { "no".to_owned() } else { format!("only {held:#}") };
                let cause = format!(
                    "{} has {has} {}, and would pay {:#}",
                    self.name_of(id)?,
                    field_in_words(field),
                    negate(&gain)?
                );
                return Err(Error::new(ErrorKind::Forbidden, cause).with_mends(vec![Mend::Force]));
            }
            let edit = Edit::lasting(if held.is_null() { Change::Set } else { Change::Add }, gain);
            self.edit(&key, &edit, None, Audience::Everyone, if is_short { Fit::Overdraw } else { Fit::Refuse })?;
        }
        Ok(())
    }
}
