//! The JSON API of a link, which pages and bots share.

use maud::{Markup, html};
use rollbook_app::reply::{File, Latest, PlayerReply, Seats};
use rollbook_app::{Call, Drawing, FileFormat, ImportRequest, LogRange, Message, Reply, Request};
use rollbook_engine::{ErrorKind, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Routed, Visit, no_such_page};
use crate::host::Host;
use crate::http::{Failure, Response};
use crate::layout::part;
use crate::links::SharedAddress;
use crate::rule_page::editor;
use crate::{import, log, memories, newcomer, odds, refusal, rules, screen, sheet};

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a `book` and perhaps `sample`, or a `file`")]
enum Start {
    New {
        book: String,
        #[serde(default)]
        sample: bool,
    },
    Open {
        file: String,
    },
}

/// The response for an export, which a server may fill as it goes.
pub fn export_response(name: &str, bytes: Vec<u8>) -> Result<Response> {
    let (media_type, name) = match FileFormat::of(name)? {
        FileFormat::Json => ("application/json", "campaign.json"),
        FileFormat::Campaign => ("application/octet-stream", "campaign.rollbook"),
        FileFormat::Zip => ("application/zip", "house-rules.zip"),
        FileFormat::Text(b',') => ("text/csv; charset=utf-8", "sheets.csv"),
        _ => ("text/csv; charset=utf-8", "sheets.tsv"),
    };
    Ok(Response { attachment: Some(name.to_owned()), ..Response::new(media_type, bytes) })
}

impl Visit<'_> {
    pub(super) fn api(&self, method: &str, name: &str) -> Routed {
        let query = &self.http.query;
        let (who, file) = (self.who()?.unwrap_or("".into()), query.text("name").unwrap_or_default().to_owned());
        match (method, name) {
            ("POST", "command") => self.command(self.http.json()?),
            ("GET", "state") => self.json(Request::Show),
            ("GET", "sheet") => self.json(Request::Sheets { who }),
            ("GET", "skills") => self.json(Request::Skills { who }),
            ("GET", "luck") => match self.run(Request::Luck { who })? {
                Reply::Luck(each) if each.len() == 1 => Ok(Response::json(&each[0])),
                other => Ok(Response::json(&other)),
            },
            ("GET", "log") => {
                self.json(Request::Log { range: LogRange::After(query.value("after")?.unwrap_or(0)), who: None })
            }
            ("GET", "recap") => self.recap(),
            ("GET", "preview") => {
                // A space at the end of the line starts the next word, so the line is not trimmed.
                let line = query.untrimmed("line").unwrap_or_default();
                self.json(Request::Preview { message: Message::line(line).into() })
            }
            ("POST", "preview") => self.json(Request::Preview { message: self.http.json()? }),
            ("GET", "seats") => self.seats(),
            ("POST", "seats") => self.change_seat(self.http.json()?),
            ("POST", "start") => self.start(),
            ("POST", "program") => self.steer(),
            ("POST", "import") => self.import(file),
            ("GET", "export") => self.export(file),
            _ => Err(no_such_page()),
        }
    }

    /// With `?html`, what a page would show of the answer comes already drawn.
    fn command(&self, message: Message) -> Routed {
        let (mut call, drawing) = self.backend.app().understand(self.seat, message)?;
        if self.http.query.has("html") {
            if matches!(drawing, Drawing::Csv | Drawing::Chart(_)) {
                let refusal = "the screen draws odds in its own way, and a rule's page saves them as files";
                return Err(Failure::new(400, ErrorKind::BadInput, refusal));
            }
            call.request.will_be_drawn();
            return Ok(self
                .drawn(&call)
                .unwrap_or_else(|failure| failure.drawn(refusal::with_mends(&failure.error, &call))));
        }
        let reply = self.run(call)?;
        Ok(Response::of_odds(&reply, drawing)?.unwrap_or_else(|| Response::json(&reply)))
    }

    fn drawn(&self, call: &Call) -> Routed {
        let notice = |notice: Markup| json!({ "notice": screen::reply(notice).into_string() });
        let sheet_of = |character: u32| json!({ "open": part("sheet", &[("character", &character)]) });
        Ok(Response::json(&match self.run(call.clone())? {
            Reply::Explained(check) => notice(log::explained(&check)),
            Reply::Roll(roll) => notice(log::roll(&roll)),
            odds @ (Reply::Odds(_) | Reply::Table(_) | Reply::Comparison(_) | Reply::Searched(_)) => {
                notice(odds::with_title(&odds)?)
            }
            Reply::Catalog(catalog) => notice(rules::books(&catalog.books)),
            Reply::Book(book) => notice(rules::list(&book.rules)),
            Reply::Found(found) => notice(rules::list(&found.rules)),
            Reply::Rule(rule) => notice(rules::link(&rule)),
            Reply::Luck(each) => notice(html! { @for luck in &each { h3 { (luck.name) } (sheet::luck(luck)) } }),
            Reply::Log(entries) => notice(log::in_brief(&entries.entries)),
            Reply::Markdown(recap) => notice(html! { pre { (recap.markdown) } }),
            Reply::Card(card) => json!({ "line": card.line, "pieces": screen::around_card(&card).into_string() }),
            Reply::Newcomer(new) => json!({ "preview": newcomer::preview(&new).into_string() }),
            Reply::TriedChange(tried) => {
                let (rule, Latest { campaign, .. }) = (tried.rule.clone(), self.get(Request::Latest)?);
                let [editor, pieces] = editor::drawn(tried)?.map(Markup::into_string);
                json!({ "rule": rule, "campaign": campaign, "editor": editor, "pieces": pieces })
            }
            Reply::Help(_) => json!({ "open": "help" }),
            Reply::Sheets(sheets) => sheet_of(sheets.sheets[0].id),
            // A new member of the party needs more than one number.
            Reply::Entries(made) if matches!(&call.request, Request::Introduce(new) if !new.npc) => {
                sheet_of(made.entries[0].characters[0])
            }
            Reply::Fields(fields) => notice(
                html! { p { (Vec::from_iter(fields.fields.iter().map(|own| own.input.name.as_str())).join(", ")) } },
            ),
            Reply::Memories(listed) => notice(memories::list(&listed)),
            Reply::Overview(_) => json!({ "open": "memories" }),
            other => return Ok(Response::json(&other)),
        }))
    }

    /// With `?html`, a preview comes already drawn.
    fn import(&self, name: String) -> Routed {
        let query = &self.http.query;
        let flag = |name| query.value(name).map(Option::unwrap_or_default);
        let columns = serde_json::from_str(query.text("columns").unwrap_or("{}"))
            .map_err(|_| Failure::new(400, ErrorKind::BadInput, "`columns` is a JSON object of headings and fields"))?;
        let (encoding, preview) = (query.text("encoding"), flag("preview")?);
        let import = Request::Import(ImportRequest {
            name,
            bytes: self.http.body.to_vec(),
            npc: flag("npc")?,
            encoding: encoding.map(str::to_owned),
            columns,
            preview,
            beside: flag("beside")?,
        });
        if !(preview && query.has("html")) {
            return self.json(import);
        }
        match self.get(import) {
            Err(failure) if failure.status != 400 => Err(failure),
            found => Ok(import::preview(&found.map_err(|failure| failure.error), encoding).into()),
        }
    }

    fn export(&self, name: String) -> Routed {
        let File { bytes } = self.get(Request::Export { name: name.clone() })?;
        Ok(export_response(&name, bytes)?)
    }

    fn recap(&self) -> Routed {
        let (Reply::Markdown(recap) | Reply::Player(PlayerReply::Recap(recap))) =
            self.run(Request::Recap { who: None })?
        else {
            return Err(no_such_page());
        };
        Ok(Response {
            attachment: Some("recap.md".to_owned()),
            ..Response::new("text/markdown; charset=utf-8", recap.markdown)
        })
    }

    /// The seats, with each token made into a link.
    fn seats(&self) -> Routed {
        let Seats { invitation, seats } = self.get(Request::Seats)?;
        let Host::Program { address: SharedAddress { best: base, .. }, .. } = self.backend.host() else {
            return Err(no_such_page());
        };
        let link = |token: &str| format!("{base}/t/{token}");
        let seats = seats.iter().map(|seat| match &seat.taken {
            None => json!(seat),
            Some(taken) => {
                let (link, edits, overrules) = (link(&taken.token), taken.player.edits, taken.player.overrules);
                json!({ "name": seat.name, "free": false, "offered": seat.offered, "link": link, "edits": edits, "overrules": overrules })
            }
        });
        let seats: Vec<_> = seats.collect();
        Ok(Response::json(&match invitation {
            Some(token) => json!({ "invitation": link(&token), "seats": seats }),
            None => json!({ "seats": seats }),
        }))
    }

    fn change_seat(&self, change: Request) -> Routed {
        use Request::{Allow, Offer, RenewInvitation, RenewOwn, Revoke, Take};
        if !matches!(change, Take { .. } | Offer { .. } | Revoke { .. } | Allow { .. } | RenewInvitation | RenewOwn) {
            return Err(Failure::new(400, ErrorKind::BadInput, "that changes no seat; send it to `/api/command`"));
        }
        self.json(change)
    }

    /// A seat that may not choose the campaign hears so, whatever it has sent.
    fn refuse_unless_in_charge(&self) -> Routed<()> {
        Failure::unless_permitted(self.backend.app(), self.seat, &Request::Campaigns.into())
    }

    fn steer(&self) -> Routed {
        self.refuse_unless_in_charge()?;
        self.backend.steer(self.http.json()?).map(|()| Response::json(&json!({})))
    }

    fn start(&self) -> Routed {
        self.refuse_unless_in_charge()?;
        self.json(match self.http.json()? {
            Start::New { book, sample } => Request::New { book, settings: Default::default(), sample, beside: true },
            Start::Open { file } => Request::Open { file },
        })
    }
}
