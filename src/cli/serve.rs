use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use rollbook_engine::Result;
use rollbook_pages::Reach;
use rollbook_server::{Links, Options};

use super::args::Serve;
use super::show;
use super::terminal::Terminal;

pub fn serve(Serve { port, lan, public_url, new_links }: Serve, terminal: &Terminal) -> Result<()> {
    let announce = |links: Links| {
        terminal.print_notices();
        let file = terminal.app.has_campaign().then(|| terminal.campaign().display().to_string());
        let json =
            serde_json::json!({ "game_master": links.game_master, "invitation": links.invitation, "campaign": file });
        if let Some(warning) = links.shared.reach.warning().filter(|_| terminal.json && lan) {
            show::note(warning);
        }
        terminal.say(&json, &text(&links, file))
    };
    rollbook_server::serve(
        terminal.app.clone(),
        &Options { ports: vec![port], lan, public_url, new_links, despite_damage: false },
        announce,
        show::note,
    )
}

fn text(links: &Links, file: Option<String>) -> String {
    let mut text = file.map_or(String::new(), |file| format!("Playing {}.\n", show::plain(&file)));
    text += &format!(
        "The game master's screen, for you alone:\n  {}\nThe players' invitation:\n  {}\n",
        links.game_master, links.invitation
    );
    if let (Ok(code), Reach::Players | Reach::Doubtful) = (QrCode::new(&links.invitation), links.shared.reach) {
        // Black on white whatever the terminal's colours, since not every camera reads a code inverted.
        let ink = anstyle::AnsiColor::Black.on(anstyle::AnsiColor::BrightWhite);
        text.extend(code.render::<Dense1x2>().build().lines().map(|line| format!("  {ink}{line}{ink:#}\n")));
    }
    text.extend(links.shared.reach.warning().map(|warning| format!("{warning}\n")));
    if !links.shared.others.is_empty() {
        text += "If phones cannot open it, try this computer's other networks:\n";
        let elsewhere = |other: &String| format!("  {}\n", links.invitation.replacen(&links.shared.best, other, 1));
        text.extend(links.shared.others.iter().map(elsewhere));
    }
    text + &show::aside("Ctrl-C stops it. Everything is saved as it happens.")
}
