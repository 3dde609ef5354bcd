//! Serving a folder's campaigns: one table for each, and the links that lead to the one that is open.

use std::path::{Path, PathBuf};

use rollbook_engine::{Error, ErrorKind, Result};
use rollbook_store::{Access, Claim, Links, Served, Store, TableFile};
use subtle::ConstantTimeEq;

use crate::session::{Session, file_name};
use crate::{App, Player, Seat};

/// Long enough for a slow computer to start its browser.
const TICKET_SECONDS: u64 = 120;

pub(crate) struct Hosting {
    file: TableFile,
    campaign: Served,
    /// On the campaign that is being played, and while another is being opened on that one too.
    claims: Vec<(PathBuf, Claim)>,
    /// Where the game master reaches the table.
    address: String,
}

/// What a link stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Admission {
    pub seat: Seat,
    /// The campaign that the link belongs to, for [`Call::campaign`](crate::Call::campaign). The game master's
    /// belongs to all.
    pub campaign: Option<u64>,
}

impl Hosting {
    fn claim(&mut self, path: &Path) -> Result<()> {
        if self.claims.iter().any(|claim| claim.0 == path) {
            return Ok(());
        }
        match Claim::on(path)? {
            Ok(claim) => claim.sign(&self.address).map(|()| self.claims.push((path.to_owned(), claim))),
            Err(address) => {
                let token = self.file.read(self.campaign, |links| links.token_of(Seat::GameMaster))?;
                let link = format!("{address}/t/{}", token.unwrap_or_default());
                Err(Error::new(ErrorKind::BadInput, format!("{} is being served already", file_name(path)))
                    .with_mends(vec![rollbook_engine::Mend::OpenTable { link, address }]))
            }
        }
    }
}

impl App {
    /// Goes back to the campaign that was last served from this one's file, and keeps other tables from it.
    pub fn open_table(&self) -> Result<()> {
        let session = &mut *self.session.lock();
        session.follow_table();
        self.start_hosting(session)
    }

    pub(crate) fn start_hosting(&self, session: &mut Session) -> Result<()> {
        let (path, file) = (session.playing()?, TableFile::open(session.home.as_deref())?);
        let mut hosting = Hosting { file, campaign: Served::default(), claims: vec![], address: String::new() };
        path.iter().try_for_each(|path| hosting.claim(path))?;
        *self.hosting.lock() = Some(hosting);
        let opened = match session.store().is_some() {
            true => session.close().map_or(Ok(()), |store| self.enter(session, store, path, false)),
            false if session.has_campaign() => self.open_store(session).map(drop),
            false => Ok(()),
        };
        // With no campaign open, the game master still needs a link by which to choose one.
        if session.store().is_none() {
            self.relink(|links| self.make_missing(links))?;
        }
        opened
    }

    /// Those of every campaign in the folder. The game master and the invitation get new ones.
    pub fn revoke_every_link(&self) -> Result<()> {
        self.relink(|links| links.revoke_all().and_then(|()| self.make_missing(links)))
    }

    /// It changes when another table of the folder has changed a link.
    pub fn links_changed_elsewhere(&self) -> Result<i64> {
        self.links(|links| links.version())
    }

    /// Says where the table can be reached, to whoever tries to serve the same campaign.
    pub fn sign_table(&self, address: &str) -> Result<()> {
        self.hosting.lock().as_mut().map_or(Ok(()), |hosting| {
            address.clone_into(&mut hosting.address);
            hosting.claims.iter().try_for_each(|claim| claim.1.sign(address))
        })
    }

    /// Refuses a campaign that another table serves.
    pub(crate) fn claim(&self, path: Option<&Path>) -> Result<()> {
        self.hosting.lock().as_mut().zip(path).map_or(Ok(()), |(hosting, path)| hosting.claim(path))
    }

    /// Makes a campaign's links the ones that hold, if links are in use. It gives the campaign's stamp, and whether
    /// it could be backed up.
    pub(crate) fn host(
        &self,
        store: &mut Store,
        session: &Session,
        path: Option<&Path>,
        is_replaced: bool,
    ) -> Result<Option<(u64, Result<()>)>> {
        self.claim(path)?;
        let mut hosting = self.hosting.lock();
        let Some(hosting) = hosting.as_mut() else { return Ok(None) };
        let (old_links, last) =
            store.with_campaign(Access::Read, 0, |own, file| Ok((file.old_links()?, own.ledger.last_character()?)))?;
        // Scripts read a stamp exactly only up to 53 bits.
        let fresh = self.world.entropy()?[..6].iter().fold(1, |stamp, &byte| stamp << 8 | u64::from(byte));
        let file = path.unwrap_or(Path::new(""));
        let campaign = hosting.file.serve(file, &store.mark().campaign, fresh, is_replaced)?;
        hosting.file.change(campaign, |links| {
            links.take_early_invitation()?;
            old_links.iter().try_for_each(|(token, seat)| links.adopt(token, *seat))?;
            links.forget_characters_after(last)?;
            session.home.iter().try_for_each(|home| links.play(&file_name(home), &file_name(file)))?;
            self.make_missing(links)
        })?;
        hosting.campaign = campaign;
        hosting.claims.retain(|claim| claim.0 == file);
        let cleared = match old_links.is_empty() {
            true => Ok(()),
            false => store.with_campaign(Access::Write, 0, |_, file| file.forget_old_links()),
        };
        let has_play = store.mark().entry > 1 && !is_replaced && campaign.stamp != session.stamp;
        let backed_up =
            cleared.and_then(|()| if has_play { store.back_up(self.world.now()).map(drop) } else { Ok(()) });
        Ok(Some((campaign.stamp, backed_up)))
    }

    /// 128 bits of entropy.
    fn secret(&self) -> Result<String> {
        Ok(self.world.entropy()?[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }

    pub(crate) fn grant_new(&self, links: &Links, seat: Seat) -> Result<String> {
        self.secret().and_then(|token| links.grant(&token, seat).map(|()| token))
    }

    /// A stand-in for the game master's link, for a browser's command line, which the computer's other users can read
    /// for as long as the browser runs. Any program that can open the folder may ask for one.
    pub fn issue_ticket(&self) -> Result<String> {
        let (ticket, now, home) = (self.secret()?, self.world.now(), self.session.lock().home.clone());
        TableFile::open(home.as_deref())?
            .change(Served::default(), |links| links.issue(&ticket, now, now + TICKET_SECONDS))
            .map(|()| ticket)
    }

    /// The game master's token, while the ticket lasts.
    pub fn redeem(&self, ticket: &str) -> Result<Option<String>> {
        let tickets = self.links(|links| links.tickets(self.world.now()))?;
        let holds = tickets.iter().any(|own| own.as_bytes().ct_eq(ticket.as_bytes()).into());
        Ok(self.token_of(Seat::GameMaster)?.filter(|_| holds))
    }

    fn make_missing(&self, links: &Links) -> Result<()> {
        for seat in [Seat::GameMaster, Seat::Invitation] {
            if links.token_of(seat)?.is_none() {
                self.grant_new(links, seat)?;
            }
        }
        Ok(())
    }

    pub(crate) fn relink<T: Default>(&self, change: impl FnOnce(&Links) -> Result<T>) -> Result<T> {
        self.hosting.lock().as_mut().map_or(Ok(T::default()), |own| own.file.change(own.campaign, change))
    }

    pub(crate) fn links<T: Default>(&self, look: impl FnOnce(&Links) -> Result<T>) -> Result<T> {
        self.hosting.lock().as_ref().map_or(Ok(T::default()), |own| own.file.read(own.campaign, look))
    }

    /// What a link's token stands for. The file is read each time, since another table may have revoked it.
    pub fn admit(&self, token: &str) -> Result<Option<Admission>> {
        let hosting = self.hosting.lock();
        let Some(Hosting { file, campaign, .. }) = hosting.as_ref() else { return Ok(None) };
        let links = file.read(*campaign, |links| links.in_use())?;
        let seat = links.iter().find(|own| own.0.as_bytes().ct_eq(token.as_bytes()).into()).map(|own| own.1);
        Ok(seat.map(|seat| Admission { seat, campaign: (seat != Seat::GameMaster).then_some(campaign.stamp) }))
    }

    /// The token of a seat's link.
    pub fn token_of(&self, seat: Seat) -> Result<Option<String>> {
        self.links(|links| links.token_of(seat))
    }

    /// The players who have a link.
    pub fn players(&self) -> Result<Vec<Player>> {
        let player = |(_, seat)| if let Seat::Player(player) = seat { Some(player) } else { None };
        Ok(self.links(|links| links.in_use())?.into_iter().filter_map(player).collect())
    }
}
