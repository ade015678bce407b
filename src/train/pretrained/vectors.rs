//! Word vectors from a GloVe text file, a zip of such files, or an encoder's embedding table.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use rustc_hash::FxHashSet;

use super::{DEFAULT_ENCODER, Pretrained, hub};
use crate::error::{Error, Result};
use crate::file::Matrix;
use crate::text::Comment;
use crate::train::{Options, Progress};

/// Stanford's repository holds several sets. This is the one that its bare name means.
const GLOVE: (&str, &str) = ("stanfordnlp/glove", "glove.6B.zip");

/// Row 0 is the unknown word's, and is zero. The other entries are folded and distinct.
pub struct WordVectors {
    pub entries: Vec<String>,
    pub table: Matrix,
}

impl WordVectors {
    /// Of a GloVe file, keeps the first `common` words and any later ones that are `wanted`.
    pub fn load(
        options: &Options,
        wanted: &dyn Fn(&str) -> bool,
        common: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let source = options.vectors.or(options.encoder).unwrap_or(DEFAULT_ENCODER);
        let path = match source.rsplit_once(':') {
            _ if Path::new(source).is_file() => Some(source.into()),
            _ if source == GLOVE.0 => hub::fetch(source, GLOVE.1, progress)?,
            Some((repository, file)) if !Path::new(source).is_dir() => hub::fetch(repository, file, progress)?,
            _ => return Self::from_encoder(&Pretrained::open(source, progress)?),
        };
        let path = path.ok_or_else(|| Error::bad_file(format!("the hub has no {source}")))?;
        Self::from_path(&path, wanted, common).map_err(|cause| Error::bad_file(format!("{source}: {cause}")))
    }

    fn empty(columns: usize) -> Self {
        Self { entries: vec!["[unknown]".to_owned()], table: Matrix { values: vec![0.0; columns], columns } }
    }

    fn from_encoder(encoder: &Pretrained) -> Result<Self> {
        let (table, mut pieces) = (encoder.table()?, encoder.word_pieces()?);
        let mut vectors = Self::empty(table.columns);
        // Special, unused and capitalised pieces can never be looked up, and other scripts would only take room.
        let can_occur = |piece: &str| piece.is_ascii() && fold(piece).is_some_and(|folded| folded == piece);
        pieces.retain(|(piece, row)| *row < table.rows() && can_occur(piece.strip_prefix("##").unwrap_or(piece)));
        for (piece, row) in pieces {
            vectors.entries.push(piece);
            vectors.table.values.extend(table.row(row));
        }
        Ok(vectors)
    }

    fn from_path(
        path: &Path,
        wanted: &dyn Fn(&str) -> bool,
        common: usize,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let file = File::open(path)?;
        if path.extension().is_none_or(|extension| extension != "zip") {
            return Self::from_text(file, wanted, common);
        }
        // Of several widths, take the paper's.
        let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
        let names: Vec<String> =
            archive.file_names().map(|name| Ok(name?.into_owned())).collect::<zip::result::ZipResult<_>>()?;
        let texts = names.iter().filter(|name| name.ends_with(".txt"));
        let name = texts.min_by_key(|name| !name.contains("100d")).ok_or("the archive holds no .txt file")?;
        Self::from_text(archive.by_name(name)?, wanted, common)
    }

    fn from_text(
        text: impl Read,
        wanted: &dyn Fn(&str) -> bool,
        common: usize,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let (mut vectors, mut seen) = (None, FxHashSet::default());
        let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(text);
        for (line, number) in BufReader::new(decoded).lines().zip(1..) {
            let line = line?;
            let fields: Vec<_> = line.split_ascii_whitespace().collect();
            // word2vec and fastText files open with their two sizes.
            if fields.is_empty() || (vectors.is_none() && fields.len() == 2 && fields[0].parse::<usize>().is_ok()) {
                continue;
            }
            let vectors = vectors.get_or_insert_with(|| Self::empty((fields.len() - 1).max(2)));
            let columns = vectors.table.columns;
            let malformed = || format!("line {number} is not a word and {columns} numbers, as in a GloVe text file");
            let (word, numbers) =
                fields.split_at(fields.len().checked_sub(columns).filter(|&at| at > 0).ok_or_else(malformed)?);
            // Some sets hold a few entries with spaces in them.
            let Some(word) = fold(&word.join(" ")).filter(|word| !seen.contains(word)) else { continue };
            if vectors.entries.len() <= common || wanted(&word) {
                for number in numbers {
                    vectors
                        .table
                        .values
                        .push(number.parse().ok().filter(|value: &f32| value.abs() < 1e4).ok_or_else(malformed)?);
                }
                vectors.entries.push(word.clone());
                seen.insert(word);
            }
        }
        Ok(vectors.filter(|vectors| vectors.entries.len() > 2).ok_or("it holds no word vectors")?)
    }
}

/// An entry as the text stage would give it, if that is one token or a clitic such as "'s".
fn fold(entry: &str) -> Option<String> {
    let comment = Comment::parse(entry).ok()?;
    let forms: Vec<_> = comment.tokens().iter().map(|token| comment.form(token)).collect();
    matches!(forms[..], [_] | ["'", _]).then(|| forms.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<WordVectors, String> {
        WordVectors::from_text(text.as_bytes(), &|word| word == "rare", 3).map_err(|cause| cause.to_string())
    }

    #[test]
    fn keeps_common_and_wanted_words_however_the_file_was_saved() {
        let clean = "The 1 2\nthe 9 9\n's 3 4\n. . . 9 9\ncafé 5 6\nskipped 9 9\nrare 7 8\n";
        for text in [clean.to_owned(), format!("\u{feff}7 2\r\n{}\r\n", clean.replace('\n', " \r\n"))] {
            let vectors = read(&text).unwrap();
            assert_eq!(vectors.entries[1..], ["the", "'s", "cafe", "rare"]);
            assert_eq!(vectors.table.values, [0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
        }
    }

    #[test]
    fn names_the_line_at_fault() {
        for (text, cause) in [
            ("a 1 2 3\nb 1 2\n", "line 2"),
            ("a 1 2\nb 1 NaN\n", "line 2"),
            ("text,problem\n", "line 1"),
            ("", "no word vectors"),
        ] {
            assert!(read(text).err().unwrap().contains(cause), "{text}");
        }
    }
}
