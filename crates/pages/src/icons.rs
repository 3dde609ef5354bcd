//! Small drawings for buttons, in the colour of their text.

use maud::{Markup, html};

#[derive(Clone, Copy)]
pub enum Icon {
    Sheet,
    Seen,
    Unseen,
    Cross,
}

pub fn icon(icon: Icon) -> Markup {
    let path = match icon {
        Icon::Sheet => "M4 2h8v12H4zM6 5h4M6 8h4M6 11h2",
        Icon::Seen => "M1 8q7-8 14 0-7 8-14 0zM6 8a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
        Icon::Unseen => "M1 7q7 7 14 0M4 9.5 3 12M8 10.5V13M12 9.5l1 2.5",
        Icon::Cross => "m4 4 8 8m0-8-8 8",
    };
    html! { svg viewBox="0 0 16 16" aria-hidden="true" { path d=(path) {} } }
}
