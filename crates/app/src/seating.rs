//! Who holds which link.

use rollbook_campaign::{Character, Who};
use rollbook_engine::{Result, refuse};
use rollbook_store::{Access, Store};
use subtle::ConstantTimeEq;

use crate::reply::{SeatView, Seats, TakenSeat, Token};
use crate::{App, Player, Seat};

type Links = Vec<(String, Seat)>;

fn player_of(seat: Seat, character: u32) -> Option<Player> {
    if let Seat::Player(player) = seat { Some(player).filter(|own| own.character == character) } else { None }
}

impl App {
    /// Takes up the campaign's links, and makes the game master's and the invitation if they are missing.
    /// With `renew`, every link is revoked first.
    pub fn open_links(&self, renew: bool) -> Result<()> {
        let session = &mut *self.session.lock();
        let has_links = session.has_campaign() && !renew;
        let kept = if has_links { self.transact(session, Access::Read, |_, file| file.links())? } else { vec![] };
        let links = self.with_needed_links(kept)?;
        if session.has_campaign() {
            self.transact(session, Access::Write, |_, file| file.keep_links(&links))?;
        }
        *self.links.write() = links;
        Ok(())
    }

    /// The seat that a link's token stands for.
    pub fn seat_of(&self, token: &str) -> Option<Seat> {
        self.links.read().iter().find(|own| own.0.as_bytes().ct_eq(token.as_bytes()).into()).map(|own| own.1)
    }

    /// The token of a seat's link.
    pub fn token_of(&self, seat: Seat) -> Option<String> {
        self.links.read().iter().find(|own| own.1 == seat).map(|own| own.0.clone())
    }

    /// The players who have a link.
    pub fn players(&self) -> Vec<Player> {
        let links = self.links.read();
        links.iter().filter_map(|own| if let Seat::Player(player) = own.1 { Some(player) } else { None }).collect()
    }

    /// 128 bits of entropy.
    fn new_token(&self) -> Result<String> {
        Ok(self.world.entropy()?[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }

    fn with_needed_links(&self, mut links: Links) -> Result<Links> {
        for needed in [Seat::GameMaster, Seat::Invitation] {
            if links.iter().all(|own| own.1 != needed) {
                links.push((self.new_token()?, needed));
            }
        }
        Ok(links)
    }

    /// A campaign's players' links come with it, and the game master keeps theirs. So does an invitation that was
    /// given out before there was any campaign.
    pub(crate) fn carry_links_into(&self, store: &mut Store, is_first: bool) -> Result<()> {
        let mut carried = self.links.read().clone();
        if carried.is_empty() {
            return Ok(());
        }
        carried.retain(|own| own.1 == Seat::GameMaster || is_first && own.1 == Seat::Invitation);
        *self.links.write() = store.with_campaign(Access::Write, 0, |_, file| {
            let mut links = file.links()?;
            links.retain(|theirs| carried.iter().all(|kept| kept.1 != theirs.1));
            let links = self.with_needed_links([links, carried].concat())?;
            file.keep_links(&links).map(|()| links)
        })?;
        Ok(())
    }

    /// Changes the links, in the file first.
    fn relink(&self, change: impl FnOnce(&mut Links) -> Result<Option<String>>) -> Result<Token> {
        if self.links.read().is_empty() {
            self.open_links(false)?;
        }
        let session = &mut *self.session.lock();
        let mut links = self.links.read().clone();
        let token = change(&mut links)?;
        if session.has_campaign() {
            self.transact(session, Access::Write, |_, file| file.keep_links(&links))?;
        }
        *self.links.write() = links;
        Ok(Token { token })
    }

    fn party(&self) -> Result<Vec<Character>> {
        Ok(self.read(|campaign| campaign.characters())?.into_iter().filter(|one| !one.npc).collect())
    }

    /// An NPC's name gets the same answer as nobody's.
    fn in_party(&self, who: &Who) -> Result<u32> {
        let is_meant = |one: &Character| match who {
            Who::Id { character } => one.id == *character,
            Who::Typed(name) => one.name.to_lowercase() == name.to_lowercase(),
        };
        let Some(one) = self.party()?.into_iter().find(is_meant) else {
            refuse!(UnknownName, "nobody in the party has that name")
        };
        Ok(one.id)
    }

    /// Only the game master is given the links.
    pub(crate) fn seats(&self, asker: Seat) -> Result<Seats> {
        let (party, sees_links) = (self.party()?, asker == Seat::GameMaster);
        let invitation = self.token_of(Seat::Invitation).filter(|_| sees_links);
        let links = self.links.read();
        let seat = |one: Character| {
            let mut own = links.iter().filter_map(|(token, seat)| Some((token.clone(), player_of(*seat, one.id)?)));
            let taken = own.next().map(|(token, player)| TakenSeat { token, player });
            SeatView { name: one.name, free: taken.is_none(), taken: taken.filter(|_| sees_links) }
        };
        Ok(Seats { invitation, seats: party.into_iter().map(seat).collect() })
    }

    pub(crate) fn take_seat(&self, asker: Seat, who: &Who) -> Result<Token> {
        // The gaps between the party's numbers would tell how many NPCs there are.
        if asker != Seat::GameMaster && matches!(who, Who::Id { .. }) {
            refuse!(BadInput, "a seat is taken by its character's name");
        }
        let (character, token) = (self.in_party(who)?, self.new_token()?);
        self.relink(|links| {
            if links.iter().any(|own| player_of(own.1, character).is_some()) {
                refuse!(Forbidden, "that seat is taken; the game master can show you its link, or free it");
            }
            links.push((token.clone(), Seat::Player(Player { character, edits: false, overrules: false })));
            Ok(Some(token))
        })
    }

    /// Gives a player these rights or, with none, frees their seat.
    pub(crate) fn change_seat(&self, who: &Who, rights: Option<(bool, bool)>) -> Result<Token> {
        let character = self.in_party(who)?;
        self.relink(|links| {
            match (links.iter().position(|own| player_of(own.1, character).is_some()), rights) {
                (Some(place), Some((edits, overrules))) => {
                    links[place].1 = Seat::Player(Player { character, edits, overrules })
                }
                (Some(place), None) => _ = links.remove(place),
                (None, Some(_)) => refuse!(BadInput, "that seat has not been taken yet"),
                (None, None) => {}
            }
            Ok(None)
        })
    }

    pub(crate) fn renew(&self, seat: Seat) -> Result<Token> {
        let token = self.new_token()?;
        self.relink(|links| {
            links.retain(|own| own.1 != seat);
            links.push((token.clone(), seat));
            Ok(Some(token))
        })
    }
}
