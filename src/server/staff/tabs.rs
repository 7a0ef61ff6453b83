//! The heading that all the staff's pages of one assignment share.

use crate::server::paths;
use crate::server::reply::Failure;
use crate::server::visit::Visit;
use crate::service::Assigned;

pub struct Tabs {
    pub name: String,
    /// The address of the class page.
    pub base: String,
    /// What follows that in the address of the tab that is open.
    pub open: &'static str,
    pub is_published: bool,
    /// The spec has changed, or is broken.
    pub needs_regrade: bool,
    pub requests: usize,
}

impl Tabs {
    pub const ALL: [(&str, &str); 9] = [
        ("", "Class"),
        ("/marking", "Marking"),
        ("/extensions", "Extensions"),
        ("/import", "Import"),
        ("/regrade", "Regrade"),
        ("/similar", "Similar"),
        ("/requests", "Requests"),
        ("/publish", "Publish"),
        ("/exports", "Exports"),
    ];

    pub fn of(visit: &Visit, assigned: &Assigned, open: &'static str) -> Result<Tabs, Failure> {
        let name = &assigned.name;
        let (state, questions) = visit.books(|books| {
            Ok((
                books.tables.state(name)?,
                books.tables.questions(name, None)?,
            ))
        })?;
        Ok(Tabs {
            name: name.clone(),
            base: paths::class(name),
            open,
            is_published: state.as_ref().is_some_and(|it| it.published.is_some()),
            needs_regrade: state.is_some_and(|it| it.proposed.is_some())
                || visit.service().spec_state(assigned).problem.is_some(),
            requests: questions.iter().filter(|it| it.answer.is_none()).count(),
        })
    }

    /// What stands beside a tab's name, if it needs attention.
    pub fn badge(&self, tab: &str) -> Option<String> {
        match tab {
            "/regrade" if self.needs_regrade => Some("!".into()),
            "/requests" if self.requests > 0 => Some(self.requests.to_string()),
            _ => None,
        }
    }
}
