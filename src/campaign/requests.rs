//! Checks that the game master asks of players, and those that players make unasked.

use super::case::{Attempt, Case};
use super::characters::Character;
use super::check::Resume;
use super::cup::Cup;
use super::entry::{Kind, Logged};
use super::journal::{Campaign, decoded};
use super::key::Key;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::wording::listed;
use crate::book::{TO_BEAT, input_to_beat};
use crate::program::Rule;

/// A refusal may name a hidden number or a secret entry, so a player hears only that there was one.
pub fn veiled(refusal: Error) -> Error {
    match refusal.kind() {
        ErrorKind::System => refusal,
        ErrorKind::BadFace | ErrorKind::FaceOwed => Error::new(refusal.kind(), "those faces do not fit the dice"),
        _ => Error::new(ErrorKind::Forbidden, "that cannot be done just now; the game master can tell why"),
    }
}

impl<'a> Campaign<'a> {
    /// Leaves a check for each of these characters to roll.
    pub fn ask(&mut self, who: &str, attempt: &Attempt) -> Result<Logged> {
        let (mut asked, mut title) = (Vec::new(), String::new());
        for actor in self.group(who)? {
            // A request that could not be rolled is refused now, to the one who can mend it.
            let (rule, case) = self.case(std::slice::from_ref(&actor), attempt, false)?;
            self.rehearse(rule, &case)?;
            let visibility = Some(case.visibility.when_asked());
            self.put(Key::Asked(actor.id), Attempt { visibility, ..attempt.clone() })?;
            title = rule.title.to_string();
            asked.push(actor);
        }
        let line = format!(
            "Asked of {}: {title} {}",
            listed(asked.iter().map(|one| &one.name), "and"),
            attempt.words.join(" ")
        );
        self.note(Kind::Ask, vec![line.trim_end().replace('−', "-")], asked.iter().map(|one| one.id).collect())
    }

    /// Who has yet to roll, and what.
    pub fn asked(&self) -> Result<Vec<(Character, Attempt)>> {
        let mut asked = Vec::new();
        for (key, attempt) in self.ledger.scan(r#"{"asked":"#)? {
            let attempt = decoded(attempt)?;
            asked.extend(self.peek(&Key::Character(key.characters()[0]))?.map(|character| (character, attempt)));
        }
        Ok(asked)
    }

    /// Rolls the requests that wait for these characters or, with `cancel`, withdraws them.
    pub fn answer(&mut self, who: &[Character], cancel: bool, cup: &mut Cup) -> Result<Vec<Logged>> {
        let mut logged = Vec::new();
        for actor in who {
            let Some(attempt) = self.get::<Attempt>(&Key::Asked(actor.id))? else { continue };
            self.put(Key::Asked(actor.id), ())?;
            let entry = if cancel {
                self.draft(Kind::Ask, vec![format!("{} is no longer asked to roll", actor.name)], vec![actor.id])?
            } else {
                let (rule, case) = self.case(std::slice::from_ref(actor), &attempt, false)?;
                self.resolve(Kind::Check, rule, case, Resume::default(), cup)?
            };
            logged.push(self.record(entry)?);
        }
        if logged.is_empty() {
            refuse!(BadInput, "no roll is being asked for");
        }
        cup.empty().map(|()| logged)
    }

    /// A player's own check. If it needs a number to beat, the dice fall now and the game master judges them after.
    pub fn volunteer(&mut self, actor: &Character, attempt: &Attempt, cup: &mut Cup) -> Result<Logged> {
        // With nobody else named, this refusal can speak only of what the player knows. Its hint is not for them.
        self.volunteered(actor, attempt, true).map_err(|refusal| Error::new(refusal.kind(), refusal.cause()))?;
        let made = self
            .volunteered(actor, attempt, false)
            .and_then(|(rule, case)| self.resolve(Kind::Check, rule, case, Resume::default(), cup));
        let entry = made.and_then(|entry| cup.empty().map(|()| entry)).map_err(veiled)?;
        self.record(entry)
    }

    /// Only the game master knows what a check is against, so a rule's default opponent or difficulty is not assumed.
    pub(super) fn volunteered(&self, actor: &Character, attempt: &Attempt, as_known: bool) -> Result<(&'a Rule, Case)> {
        let (rule, _) = self.skill(actor, &attempt.skill)?;
        let case_of = |attempt| self.case(std::slice::from_ref(actor), attempt, as_known).map(|(_, case)| case);
        let as_typed = case_of(attempt).and_then(|case| self.rehearse(rule, &case).map(|_| case));
        let lacks_opposition = match &as_typed {
            Ok(case) => TO_BEAT.iter().chain(&["opponent"]).all(|name| case.inputs.get(name).is_none()),
            Err(refusal) => matches!(refusal.kind(), ErrorKind::MissingInput | ErrorKind::BadInput),
        };
        let Some(to_beat) = input_to_beat(rule).filter(|_| lacks_opposition) else {
            return as_typed.map(|case| (rule, case));
        };
        let stand_in = format!("{to_beat}={}", rule.known_input(to_beat)?.kind.example());
        let with_stand_in = Attempt { words: [&attempt.words[..], &[stand_in]].concat(), ..attempt.clone() };
        let unjudged = case_of(&with_stand_in).and_then(|mut case| {
            case.hidden.push(to_beat.into());
            // It ends at its first total, so a procedure that is waiting, perhaps in secret, does not stand in its way.
            let case = Case { unjudged: true, whole: true, typed: attempt.words.clone(), ..case };
            Ok((self.rehearse(rule, &case)?, case))
        });
        let case = match (unjudged, as_typed) {
            (Ok((Some(_), case)), _) | (_, Ok(case)) | (Ok((None, case)), _) => Ok(case),
            (Err(other), _) if matches!(other.kind(), ErrorKind::MissingInput | ErrorKind::Forbidden) => Err(other),
            (_, refusal) => refusal,
        };
        Ok((rule, case?))
    }
}
