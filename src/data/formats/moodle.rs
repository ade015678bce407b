//! A Moodle Workshop's `workshop.xml`, as one row for each aspect of each assessment and one for its overall feedback.

use std::collections::HashMap;

use super::Opened;
use super::xml::Element;
use crate::data::limits::Budget;
use crate::data::record::Record;
use crate::data::{Counts, Error, Skip};

const COLUMNS: [&str; 7] = ["workshop", "reviewer", "reviewee", "question", "comment", "score", "max_score"];

pub(super) fn is_workshop(start: &str) -> bool {
    start.starts_with('<') && start.contains("<workshop") && (start.starts_with("<?xml") || start.contains("<activity"))
}

pub(super) fn open(workshops: &[Vec<u8>], users: Option<&[u8]>) -> Result<Opened<'static>, Error> {
    let parse = |xml| Element::parse(xml).map_err(|error| Error::damaged("Moodle backup", error));
    let mut rows = Rows::default();
    for user in users.map(parse).transpose()?.iter().flat_map(|users| users.all(&|name| name == "user")) {
        let name = format!("{} {}", field(user, "firstname"), field(user, "lastname"));
        if !name.trim().is_empty() {
            // The id keeps apart two students who share a name.
            rows.people.insert(user.id.clone(), format!("{} ({})", name.trim(), user.id));
        }
    }
    for xml in workshops {
        parse(xml)?.all(&|name| name == "workshop").into_iter().try_for_each(|workshop| rows.add(workshop))?;
    }
    let cause = match (rows.has_submissions, rows.records.is_empty()) {
        (false, _) => {
            "this Moodle backup was made without user data, so it has no reviews; back up the Workshop again with \
             \"Include enrolled users\" ticked"
        }
        (true, true) => "this Moodle Workshop has submissions, but none has been assessed yet",
        (true, false) => {
            return Ok(Opened { counts: rows.counts, ..Opened::new(COLUMNS, rows.records.into_iter().map(Ok)) });
        }
    };
    Err(Error::File(cause.to_owned()))
}

#[derive(Default)]
struct Rows {
    people: HashMap<String, String>,
    records: Vec<Record>,
    counts: Counts,
    has_submissions: bool,
    budget: Budget,
}

impl Rows {
    fn add(&mut self, workshop: &Element) -> Result<(), Error> {
        // Each grading strategy numbers its own aspects, and a workshop keeps those of strategies that it has left.
        let aspects: HashMap<_, _> = (workshop.all(&|name| strategy(name, "_dimension").is_some()).into_iter())
            .map(|aspect| ((strategy(&aspect.name, "_dimension"), aspect.id.as_str()), aspect))
            .collect();
        let current = field(workshop, "strategy");
        // Example submissions are practice, and have an element of another name.
        for submission in workshop.all(&|name| name == "submission") {
            self.has_submissions = true;
            let reviewee = self.person(field(submission, "authorid"));
            for assessment in submission.all(&|name| name == "assessment") {
                let who = [field(workshop, "name"), &self.person(field(assessment, "reviewerid")), &reviewee];
                let before = self.records.len();
                for grade in assessment.all(&|name| strategy(name, "_grade").is_some()) {
                    let kind = strategy(&grade.name, "_grade");
                    if !current.is_empty() && kind != Some(current) {
                        continue;
                    }
                    let id = field(grade, "dimensionid");
                    let aspect = aspects.get(&(kind, id));
                    let question = aspect.map_or(id, |aspect| field(aspect, "description"));
                    let max = aspect.map_or("", |aspect| field(aspect, "grade"));
                    // A negative maximum is the id of a scale, whose length is not in this file.
                    let max = if max.starts_with('-') { "" } else { max };
                    self.push(who, [question, field(grade, "peercomment"), &tidy(field(grade, "grade")), &tidy(max)])?;
                }
                let overall = field(assessment, "feedbackauthor");
                if !overall.is_empty() {
                    self.push(who, ["Overall feedback", overall, "", ""])?;
                }
                self.counts.skip(Skip::NoComment, u64::from(self.records.len() == before));
            }
        }
        Ok(())
    }

    fn person(&self, id: &str) -> String {
        self.people.get(id).map_or(id, String::as_str).to_owned()
    }

    fn push(&mut self, who: [&str; 3], what: [&str; 4]) -> Result<(), Error> {
        let record = Record::new(self.records.len() as u64 + 1, who.into_iter().chain(what))?;
        self.budget.spend(record.text.len() as u64)?;
        self.records.push(record);
        Ok(())
    }
}

/// The `accumulative` of `workshopform_accumulative_grade`.
fn strategy<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    name.strip_prefix("workshopform_")?.strip_suffix(suffix)
}

fn field<'a>(element: &'a Element, name: &str) -> &'a str {
    element.child(name).map(|child| child.text.trim()).filter(|text| *text != "$@NULL@$").unwrap_or_default()
}

/// Moodle writes 4 as `4.00000`.
fn tidy(number: &str) -> String {
    number.parse::<f64>().map_or_else(|_| number.to_owned(), |number| number.to_string())
}
