use std::collections::BTreeMap;

use serde::Deserialize;

use super::Role;

/// What the user can say about a file. Whatever is left out is found from the file itself.
///
/// A column is given by its name, in any case, or by its position from 1.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The column that holds the comments.
    pub text: Option<String>,
    pub delimiter: Option<char>,
    /// A label from the WHATWG Encoding Standard, such as `windows-1252`.
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub html: Html,
    pub zero: Option<Zero>,
    /// For a tag export: the label that each deployment stands for, as (deployment, label).
    pub deployments: Vec<(String, String)>,
    pub roles: BTreeMap<Role, String>,
}

/// Whether comments are HTML.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Html {
    /// Decided for each comment.
    #[default]
    Auto,
    Always,
    Never,
}

/// What 0 means in a label column that also holds -1.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Zero {
    No,
    Untagged,
}
