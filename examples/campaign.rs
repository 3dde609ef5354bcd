//! A short evening: `cargo run --example campaign`.

use rollbook::app::reply::{Entries, PlayerReply, TitledOdds};
use rollbook::app::{App, Call, CheckRequest, Dice, Player, Reply, Request, Seat, Side, System};
use rollbook::{Inputs, Library, Result};

pub fn main() -> Result<()> {
    // Give a path in place of `None`, and the campaign is a file that the command and the web table can open too.
    let app = App::new(Library::new(), None, System);
    let game_master = Seat::GameMaster;
    let new = Request::New { book: "earthdawn".into(), settings: Inputs::default(), sample: false, beside: false };
    app.run(game_master, new)?;

    // A request is a value, or a line as it would be typed at the prompt.
    let fields = Inputs::from_iter([("charisma", 16), ("conversation", 2)]);
    app.run(game_master, Request::Add { name: "Ana".into(), fields, npc: false })?;
    app.run_line(game_master, "add 'Old Grum' social_defense=7 --npc")?;

    let mut check = CheckRequest::new("ana", "conversation");
    check.with.against.push("grum".into());
    let chance: TitledOdds = app.get(game_master, Request::Odds(Side::Check(check.clone()).into()))?;
    println!("Her chance is {:.0}%.", 100.0 * chance.odds.success.unwrap_or_default());

    let dice = Dice { faces: Some(vec![5, 4]), ..Dice::default() };
    let made: Entries = app.get(game_master, Call { dice, ..Request::Check(check).into() })?;
    for check in made.entries.iter().flat_map(|entry| &entry.check) {
        println!("The game master reads:\n  {}", check.answer.explanation.join("\n  "));
    }

    // The same request from a player's seat gets only what players know.
    let ana = Seat::Player(Player { character: 1, edits: false, overrules: false });
    if let Reply::Player(PlayerReply::Story(story)) = app.run_line(ana, "log")? {
        story.entries.iter().for_each(|told| println!("Ana's player reads:\n  {}. {}", told.title, told.result));
    }
    Ok(())
}
