//! Finds the separator and the header together: the right separator is the one under which a header appears.

use std::collections::BTreeSet;

use super::delimited::Delimited;
use crate::data::Options;
use crate::data::decode::Text;
use crate::data::header::{self, Likeness};

/// The header's place and the separator, which is None for a file of one column.
pub(super) fn find(start: &str, options: &Options) -> Option<(Likeness, Option<char>)> {
    let under = |separator: Option<char>, min_width| {
        let records = Delimited::new(Text::new(start.as_bytes(), Some(encoding_rs::UTF_8)), separator);
        let records: Vec<_> = records.take(header::SEARCHED).map_while(Result::ok).collect();
        Some((header::find(&records, options.text.as_deref(), min_width)?, separator))
    };
    if options.delimiter.is_some() {
        return under(options.delimiter, 1);
    }
    // Of equals, the last wins.
    let usual = ['|', ';', '\t', ','].into_iter().filter_map(|separator| under(Some(separator), 2));
    let best = under(None, 1).into_iter().chain(usual).max_by_key(|(header, _)| *header);
    if best.is_some_and(|(header, _)| header.names_the_text) {
        return best;
    }
    // Expertiza lets the instructor type any separator. Spaces split titles and prose too, so these have to prove more.
    let top = start.split(['\n', '\r']).take(4).flat_map(|line| line.chars().take(200));
    let others: BTreeSet<_> = top.filter(|&letter| !letter.is_alphanumeric() && letter != '"').collect();
    let others = others.into_iter().filter_map(|separator| under(Some(separator), 2));
    others.filter(|(header, _)| header.names_the_text && header.fits).max_by_key(|(header, _)| *header).or(best)
}
