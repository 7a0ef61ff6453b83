//! Turns an assignment's text into HTML. Any HTML in it stays text.

use pulldown_cmark::{CowStr, Event, LinkType, Options, Parser, Tag, html};
use url::{ParseError, Url};

/// `files` is the address of the folder that its relative links start from.
pub fn to_html(text: &str, files: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let events = Parser::new_ext(text, options).map(|mut event| {
        match &mut event {
            Event::Html(markup) | Event::InlineHtml(markup) => return Event::Text(markup.clone()),
            // The writer puts `mailto:` before it.
            Event::Start(Tag::Link {
                link_type: LinkType::Email,
                ..
            }) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                *dest_url = CowStr::from(safe_address(dest_url, files));
            }
            _ => {}
        }
        event
    });

    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}

fn safe_address(address: &str, files: &str) -> String {
    match Url::parse(address) {
        Ok(url) if ["http", "https", "mailto"].contains(&url.scheme()) => url.into(),
        Err(ParseError::RelativeUrlWithoutBase) if address.starts_with('#') => address.into(),
        Err(ParseError::RelativeUrlWithoutBase) => format!("{files}/{address}"),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_scripts_stay_text_and_pictures_are_the_handouts() {
        let page = to_html(
            "a <b>c</b> [d](javascript:alert(1)) ![e](f.png)\n\n<script>g</script>",
            "/t",
        );
        assert!(page.contains("&lt;b&gt;c") && page.contains("&lt;script&gt;g"));
        assert!(page.contains(r#"<a href="">d"#) && page.contains(r#"src="/t/f.png""#));
        assert!(to_html("<ta@example.edu>", "/t").contains(r#""mailto:ta@example.edu""#));
    }
}
