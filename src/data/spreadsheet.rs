//! Text on its way into a CSV file that a spreadsheet may open.

use std::borrow::Cow;

/// Puts an apostrophe before a cell that a spreadsheet would run as a formula. A plain number, or a sign with nothing
/// after it, stays as it is.
pub fn defuse(cell: &str) -> Cow<'_, str> {
    // Spreadsheets skip leading white space, and some read the full-width signs as the plain ones.
    let Some(rest) = cell.trim_start().strip_prefix(['=', '+', '-', '@', '＝', '＋', '－', '＠']) else {
        return cell.into();
    };
    let is_number =
        !cell.contains(['=', '@']) && rest.bytes().all(|byte| byte.is_ascii_digit() || b".,-".contains(&byte));
    let is_inert = is_number && !rest.trim_start_matches('-').contains('-');
    if is_inert { cell.into() } else { format!("'{cell}").into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defuses_formulas_and_leaves_numbers() {
        for cell in ["=cmd|' /c calc'!A0", "+1+1", "-2-3", "- no title", "@SUM(A1)", " \t=1", "＝A1"] {
            assert_eq!(defuse(cell), format!("'{cell}"));
        }
        for cell in ["", "-1", "+2.5", "-0,5", "---", "a = b"] {
            assert_eq!(defuse(cell), cell);
        }
    }
}
