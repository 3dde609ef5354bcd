use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::context::Context;
use super::show;
use crate::Result;
use crate::web::{self, Links, Serve};

pub fn serve(options: &Serve, context: &Context) -> Result<()> {
    let announce = |links: Links| {
        let both = serde_json::json!({ "game_master": links.game_master, "invitation": links.invitation });
        context.reply(&both, |_| text(&links))
    };
    web::serve(options, context.library.clone(), context.campaign.clone(), announce)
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
