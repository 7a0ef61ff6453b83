//! What a message calls each setting of an export.

pub struct Controls {
    pub column: &'static str,
    pub scale: &'static str,
    /// The same, with a maximum of one's own.
    pub scale_to: &'static str,
    pub cap: &'static str,
    pub zeros: &'static str,
}

impl Controls {
    pub const FLAGS: Controls = Controls {
        column: "--column",
        scale: "--scale",
        scale_to: "--scale MAX",
        cap: "--cap",
        zeros: "--zeros",
    };

    /// Those of the server's page "Exports".
    pub const FORM: Controls = Controls {
        column: "the field \"Column\"",
        scale: "the box \"Scale\"",
        scale_to: "the field beside \"Scale\"",
        cap: "the box \"Cap\"",
        zeros: "the box \"Write 0\"",
    };
}
