//! What stands in for the game master's link on a browser's command line.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rollbook::Library;
use rollbook::app::{App, Request, Seat};

use crate::calendar::Calendar;
use crate::folder::{CAMPAIGN, Folder};

#[test]
fn a_ticket_ends_after_two_minutes_or_with_the_link_that_it_stands_for() {
    let (folder, now) = (Folder::after("new earthdawn"), Arc::new(AtomicU64::new(0)));
    let program = || App::new(Library::new(), Some(folder.path(CAMPAIGN)), Calendar(now.clone()));
    let table = program();
    table.open_table().unwrap();
    let (ticket, link) = (program().issue_ticket().unwrap(), table.token_of(Seat::GameMaster).unwrap());
    now.store(120, Ordering::Relaxed);
    assert!(link.is_some() && table.redeem(&ticket).unwrap() == link);
    now.store(121, Ordering::Relaxed);
    assert_eq!(table.redeem(&ticket).unwrap(), None);

    let ticket = program().issue_ticket().unwrap();
    table.run(Seat::GameMaster, Request::RenewOwn).unwrap();
    assert_eq!(table.redeem(&ticket).unwrap(), None);
}
