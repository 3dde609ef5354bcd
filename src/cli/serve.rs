use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use rollbook_engine::Result;
use rollbook_server::{Links, Options};

use super::args::Serve;
use super::show;
use super::terminal::Terminal;

pub fn serve(Serve { port, lan, public_url, new_links }: Serve, terminal: &Terminal) -> Result<()> {
    let announce = |links: Links| {
        terminal.print_notices();
        terminal.say(
            &serde_json::json!({ "game_master": links.game_master, "invitation": links.invitation }),
            &text(&links),
        )
    };
    rollbook_server::serve(terminal.app.clone(), &Options { port, lan, public_url, new_links }, announce)
}

fn text(links: &Links) -> String {
    let mut text = format!(
        "The game master's screen, for you alone:\n  {}\nThe players' invitation:\n  {}\n",
        links.game_master, links.invitation
    );
    match QrCode::new(&links.invitation).ok().filter(|_| links.is_shared) {
        Some(code) => {
            // Black on white whatever the terminal's colours, since not every camera reads a code inverted.
            let ink = anstyle::AnsiColor::Black.on(anstyle::AnsiColor::BrightWhite);
            text.extend(code.render::<Dense1x2>().build().lines().map(|line| format!("  {ink}{line}{ink:#}\n")));
        }
        None => text += "Only this computer can open them. `--lan` opens the table to the room.\n",
    }
    text + &show::aside("Ctrl-C stops it. Everything is saved as it happens.")
}
