//! A rubric model, on the CPU.

use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use super::values::plain;
use crate::file::Level;
use crate::rubric::Scorer;

#[wasm_bindgen]
pub struct RubricScorer(Scorer);

#[wasm_bindgen]
impl RubricScorer {
    pub fn open(bytes: &[u8]) -> Result<RubricScorer, JsError> {
        let scorer = Scorer::from_bytes(bytes)?;
        if !scorer.is_exported() {
            return Err(JsError::new(
                "it holds names and encodings of students' work, so take it off any website. \
                 `peerhint rubric export` makes a copy for publishing",
            ));
        }
        Ok(Self(scorer))
    }

    pub fn info(&self) -> Result<JsValue, JsError> {
        let criteria = self.0.criteria().iter().map(|criterion| {
            json!({ "name": criterion.name, "levels": criterion.levels.iter().map(Level::to_json).collect::<Value>() })
        });
        let (method, limit) = (&self.0.header().method, crate::text::MAX_CHARS);
        plain(&json!({ "method": method, "criteria": criteria.collect::<Value>(), "maxLength": limit }))
    }

    pub fn score(&self, text: &str) -> Result<JsValue, JsError> {
        plain(&match self.0.score(text)?.grades {
            Err(reason) => json!({ "scores": {}, "reason": reason.as_str() }),
            Ok(grades) => {
                let scores = self.0.criteria().iter().zip(grades).map(|(criterion, grade)| {
                    let score = json!({ "score": criterion.levels[grade.level].to_json(), "estimate": grade.estimate });
                    (criterion.name.clone(), score)
                });
                json!({ "scores": scores.collect::<Map<_, _>>() })
            }
        })
    }
}
