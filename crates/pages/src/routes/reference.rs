//! The books and the dice page, which need no campaign and no link. Their addresses hold their inputs.

use maud::{Markup, html};
use rollbook_app::reply::{BookPage, Catalog, Found};
use rollbook_app::{Drawing, OddsRequest, Request, Side};
use rollbook_engine::report::View;
use rollbook_engine::{Error, ErrorKind, Roll};

use super::{Routed, Visit, no_such_page};
use crate::http::Response;
use crate::refusal::complaint;
use crate::rule_page::downloads;
use crate::{dice_page, log, odds, rules};

const SIDES: usize = 6;

/// Tells a refusal of the form's inputs, which the page shows, from a failure of the page itself.
pub(super) fn refused<T>(answer: Routed<T>) -> Routed<Result<T, Error>> {
    answer.map(Ok).or_else(|failure| if failure.status == 400 { Ok(Err(failure.error)) } else { Err(failure) })
}

pub(super) fn or_complaint(drawn: Routed<Markup>) -> Routed<Markup> {
    Ok(refused(drawn)?.unwrap_or_else(|refusal| complaint(&refusal)))
}

impl Visit<'_> {
    pub(super) fn search(&self, words: &str) -> Routed<Found> {
        let (query, words) = (&self.http.query, words.to_owned());
        let (book, everywhere) = (query.text("book").map(str::to_owned), query.value("everywhere")?.unwrap_or(false));
        self.get(Request::Search { words, book, everywhere })
    }

    pub(super) fn index(&self) -> Routed<Markup> {
        let query = &self.http.query;
        let shown =
            query.text("book").map(|id| self.get::<BookPage>(Request::Book { book: id.to_owned() })).transpose()?;
        let found = query.text("q").map(|words| self.search(words)).transpose()?;
        let catalog: Catalog = self.get(Request::Rules { words: String::new() })?;
        Ok(rules::index(&catalog.books, shown.as_ref(), found.as_ref()))
    }

    /// A file of CSV has every view of a distribution, whichever the chart shows.
    pub(super) fn odds_file(&self, mut request: OddsRequest, stem: &str, extension: &str) -> Routed {
        let drawing = match extension {
            "csv" => Drawing::Csv,
            "svg" => Drawing::Chart(None),
            _ => return Err(no_such_page()),
        };
        request.as_comparison = request.view.take_if(|_| drawing == Drawing::Csv).is_some();
        let file = Response::of_odds(&self.run(Request::Odds(request))?, drawing)?.ok_or_else(no_such_page)?;
        Ok(Response { attachment: Some(format!("{stem}.{extension}")), ..file })
    }

    fn expressions(&self) -> Vec<&str> {
        let query = &self.http.query;
        let given = query.pairs().filter(|pair| pair.0 == "e" && !pair.1.is_empty()).map(|pair| pair.1);
        if query.has("e") { given.collect() } else { vec!["3d6", "4d6kh3"] }
    }

    fn view(&self) -> View {
        self.http.query.text("view").and_then(View::named).unwrap_or_default()
    }

    fn dice_odds(&self) -> Routed<OddsRequest> {
        let sides: Vec<_> = self.expressions().into_iter().map(|text| Side::Dice(text.to_owned())).collect();
        if sides.len() > SIDES {
            return Err(Error::new(ErrorKind::Limit, format!("this page compares at most {SIDES} expressions")).into());
        }
        Ok(OddsRequest { sides, view: Some(self.view()), to_draw: true, ..OddsRequest::default() })
    }

    fn compared(&self) -> Routed<Markup> {
        let pairs = self.expressions().into_iter().map(|text| ("e", text)).chain([("view", self.view().name())]);
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        let drawn = || {
            Ok(
                html! { (odds::in_full(&self.run(Request::Odds(self.dice_odds()?))?)?) (downloads("dice/odds", &query)) },
            )
        };
        Ok(dice_page::odds(&if self.expressions().is_empty() { Markup::default() } else { or_complaint(drawn())? }))
    }

    pub(super) fn dice_page(&self) -> Routed<Markup> {
        Ok(dice_page::page(&self.expressions(), SIDES, self.view(), &self.compared()?))
    }

    pub(super) fn dice_part(&self, part: &str) -> Routed {
        let roll = |text: &str| {
            or_complaint(self.get::<Roll>(Request::Roll { expression: text.to_owned() }).map(|roll| log::roll(&roll)))
        };
        match (part, part.strip_prefix("odds.")) {
            (_, Some(extension)) => self.odds_file(self.dice_odds()?, "dice", extension),
            ("odds", _) => self.compared().map(Into::into),
            ("roll", _) => {
                Ok(html! { @for text in self.expressions().into_iter().take(SIDES) { (roll(text)?) } }.into())
            }
            _ => Err(no_such_page()),
        }
    }
}
