//! A report as part of the page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A report without its title. It quotes what a link may have brought, so nothing in it can be
/// markup, a link or an image.
pub fn as_html(report: &str) -> String {
    let body = report.split_once('\n').map_or("", |(_title, body)| body);
    let events = Parser::new_ext(body, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) => None,
        Event::End(TagEnd::Link | TagEnd::Image) => None,
        other => Some(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
