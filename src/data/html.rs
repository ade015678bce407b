//! A comment as plain text.
//!
//! Reviews of code are full of `x < 3`, `List<Order>` and "use a `<div>` here", and an export does not say whether it
//! holds HTML. So a comment is HTML only on good evidence, and even then only the tags that editors write are markup.

use std::borrow::Cow;

use html5gum::{Token, Tokenizer};
use memchr::{memchr, memchr2};

use super::Html;

#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "p", "br", "div", "li", "ul", "ol", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "table", "tr",
    "dl", "dt", "dd", "caption", "figure", "figcaption", "section", "article", "html", "body",
];
#[rustfmt::skip]
const INLINE: &[&str] = &[
    "a", "b", "i", "u", "s", "em", "strong", "span", "code", "tt", "kbd", "samp", "sub", "sup", "strike", "del", "ins",
    "mark", "small", "big", "font", "q", "cite", "abbr", "img", "wbr", "td", "th", "thead", "tbody", "tfoot", "col",
    "colgroup", "head", "meta", "style", "o:p",
];

pub(super) fn to_text(cell: &str, html: Html) -> Cow<'_, str> {
    let cell = cell.trim();
    let has_returns = memchr(b'\r', cell.as_bytes()).is_some();
    let plain = if has_returns { cell.replace("\r\n", "\n").replace('\r', "\n").into() } else { cell.into() };
    if html == Html::Never || memchr2(b'<', b'&', cell.as_bytes()).is_none() {
        return plain;
    }
    let has_markup = html == Html::Always || has_markup(&plain);
    if !has_markup && !plain.match_indices('&').any(|(at, _)| is_entity(&plain[at..])) {
        return plain;
    }
    // Where no tag lays the text out, its own line breaks do.
    let reflow = has_markup && tags(&plain).any(|tag| tag.is_block);
    render(&escape_text(&plain, has_markup), reflow).into()
}

struct Tag {
    is_block: bool,
    /// `</p>` or `<br>`, which unlike `<p>` are seldom typed in a sentence about HTML.
    is_telling: bool,
}

/// The tag that `text`, which starts with `<`, starts with.
fn tag(text: &str) -> Option<Tag> {
    let end = 1 + text[1..].find(['<', '>'])?;
    let inside = text[..=end].strip_suffix('>')?[1..].trim_end_matches(['/', ' ']);
    let closes = inside.starts_with('/');
    let inside = inside.trim_start_matches('/');
    let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
    let is_in = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let is_block = is_in(BLOCKS);
    let is_tag = (is_block || is_in(INLINE)) && (attributes.is_empty() || attributes.contains('='));
    is_tag.then(|| Tag { is_block, is_telling: closes || is_in(&["br"]) })
}

fn tags(text: &str) -> impl Iterator<Item = Tag> {
    text.match_indices('<').filter_map(|(at, _)| tag(&text[at..]))
}

fn has_markup(text: &str) -> bool {
    text.starts_with("<p>") || tags(text).any(|tag| tag.is_telling)
}

/// Whether `text` starts with the like of `&rsquo;` or `&#39;`.
fn is_entity(text: &str) -> bool {
    let name = text.bytes().skip(1).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    name > 0 && text.as_bytes().get(1 + name) == Some(&b';')
}

/// Escapes each `<` and `&` that is the writer's own, so that the tokenizer hands it back.
fn escape_text(text: &str, has_markup: bool) -> String {
    let last_comment_end = text.rfind("-->");
    let is_comment = |at| text[at..].starts_with("<!--") && last_comment_end > Some(at);
    let mut escaped = String::with_capacity(text.len());
    let mut in_tag = false;
    for (at, letter) in text.char_indices() {
        match letter {
            '<' => in_tag = has_markup && tag(&text[at..]).is_some(),
            '>' => in_tag = false,
            _ => {}
        }
        match letter {
            '<' if !(in_tag || (has_markup && is_comment(at))) => escaped.push_str("&lt;"),
            // Attributes are not used, and one with an open quote would swallow the rest of the comment.
            '"' | '\'' if in_tag => {}
            '&' if !is_entity(&text[at..]) => escaped.push_str("&amp;"),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// One line for each block, with single spaces.
fn render(html: &str, reflow: bool) -> String {
    let mut text = String::with_capacity(html.len());
    let (mut in_pre, mut in_style) = (false, false);
    let closes_style = html.contains("</style>");
    for Ok(token) in Tokenizer::new(html) {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (&tag.name, true),
            Token::EndTag(tag) => (&tag.name, false),
            Token::String(words) if !in_style => {
                let words = String::from_utf8_lossy(words);
                text.push_str(&if reflow && !in_pre { words.replace('\n', " ").into() } else { words });
                continue;
            }
            _ => continue,
        };
        let name = str::from_utf8(name).unwrap_or_default();
        match name {
            "pre" => in_pre = opens,
            "style" => in_style = opens && closes_style,
            "td" | "th" => text.push(' '),
            _ => {}
        }
        if BLOCKS.contains(&name) {
            text.push('\n');
        }
    }
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
