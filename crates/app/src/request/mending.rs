use rollbook_campaign::Who;
use rollbook_engine::{Inputs, Mend};

use super::Request;

impl Request {
    /// The request that acts on one mend of this one's refusal. Where the user must still give a value, it comes with
    /// the JSON pointer at which that goes.
    pub fn mended(&self, mend: &Mend) -> Option<(Self, Option<String>)> {
        let mut again = self.clone();
        let has_phrase =
            matches!(self, Self::Resolve { .. } | Self::Check(_) | Self::Train(_) | Self::Ask(_) | Self::Amend { .. });
        Some(match (mend, &mut again) {
            (Mend::GiveInput { input, .. }, _) if has_phrase => (again, Some(format!("/with/inputs/{input}"))),
            (Mend::NameTarget, _) if has_phrase => (again, Some("/with/against/0".to_owned())),
            (Mend::SetField { character, field, .. }, _) => {
                let pointer = format!("/fields/{}", field.replace('~', "~0").replace('/', "~1"));
                (Self::Set { who: (*character).into(), fields: Inputs::default() }, Some(pointer))
            }
            (Mend::Force, Self::Check(check) | Self::Train(check) | Self::Ask(check)) => {
                check.how.force = true;
                (again, None)
            }
            (Mend::RollAnew, Self::Amend { anew, .. }) => {
                *anew = true;
                (again, None)
            }
            (Mend::Force, Self::Settle { force, .. } | Self::Give { force, .. } | Self::Answer { force, .. }) => {
                *force = true;
                (again, None)
            }
            (Mend::NameSubject, Self::Check(_) | Self::Ask(_)) => (again, Some("/how/subject".to_owned())),
            (Mend::Wait { time, .. } | Mend::PassTime { time }, _) => (Self::wait(time.parse().ok()?), None),
            (Mend::Forget { memory, keys }, _) => {
                (Self::Forget { memory: memory.clone(), about: keys.iter().cloned().map(Who::Typed).collect() }, None)
            }
            (Mend::Undo { entry }, _) => (Self::Undo { entry: Some(*entry) }, None),
            (Mend::EndProcedure { character }, _) => (Self::Stop { who: Some((*character).into()), entry: None }, None),
            _ => return None,
        })
    }
}
