//! The answer of Canvas's `peer_reviews` API, as one row for each comment that a reviewer wrote.

use std::collections::HashSet;

use serde_json::Value;

use super::Opened;
use super::json::{Object, cell};
use crate::data::record::Record;
use crate::data::{Counts, Error, Skip};

const COMMENTS: &str = "submission_comments";

pub(super) fn is_review(object: &Object) -> bool {
    object.contains_key("assessor_id") && (object.contains_key(COMMENTS) || object.contains_key("asset_id"))
}

pub(super) fn open(reviews: &[Object]) -> Result<Opened<'static>, Error> {
    if !reviews.iter().any(|review| review.contains_key(COMMENTS)) {
        let cause = "these Canvas peer reviews came without comments; add include[]=submission_comments to the address";
        return Err(Error::File(cause.to_owned()));
    }
    let (mut records, mut counts) = (Vec::new(), Counts::default());
    // Each review lists every comment on the submission: the teacher's, the author's and the other reviewers' too.
    let (mut listed, mut taken) = (HashSet::new(), HashSet::new());
    for (number, review) in (1..).zip(reviews) {
        let assessor = cell(review.get("assessor_id"));
        let (reviewer, reviewee) = (person(review, "assessor"), person(review, "user"));
        let before = records.len();
        for comment in review.get(COMMENTS).and_then(Value::as_array).into_iter().flatten() {
            let Some(text) = comment.get("comment").or(comment.is_string().then_some(comment)) else {
                return Err(Error::Row { row: number, line: number, cause: "a comment has no \"comment\"".to_owned() });
            };
            listed.insert((reviewee.clone(), comment));
            let author = cell(comment.get("author_id").or(comment.pointer("/author/id")));
            if author.is_empty() || author == assessor {
                taken.insert((reviewee.clone(), comment));
                records.push(Record::new(number, [&reviewer, &reviewee, &*cell(Some(text))]));
            }
        }
        counts.skip(Skip::NoComment, u64::from(records.len() == before));
    }
    counts.skip(Skip::NotByReviewer, (listed.len() - taken.len()) as u64);
    Ok(Opened { counts, ..Opened::new(["reviewer", "reviewee", "comment"], records.into_iter()) })
}

/// The id, with the name if `include[]=user` brought it. Names alone would merge two students who share one.
fn person(review: &Object, key: &str) -> String {
    let id = cell(review.get(&format!("{key}_id")));
    match review.get(key).and_then(|user| user.get("display_name")?.as_str()) {
        Some(name) => format!("{name} ({id})"),
        None => id.into_owned(),
    }
}
