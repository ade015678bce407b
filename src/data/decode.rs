//! Bytes to text, a block at a time.

use std::io::{self, BufRead, Read};
use std::sync::{Arc, OnceLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding};

use super::Error;
use super::error::quote;

const BLOCK: u64 = 64 * 1024;

/// The encoding that was guessed, once there has been a need to guess.
pub(super) type Guess = Arc<OnceLock<&'static Encoding>>;

/// Gives UTF-8. Bytes that are not text in the file's encoding are an error, raised when reading gets to them.
pub(super) struct Text<'a> {
    source: Box<dyn Read + Send + 'a>,
    /// None while all has been ASCII, which says nothing about the encoding.
    decoder: Option<Decoder>,
    guess: Guess,
    bytes: Vec<u8>,
    text: String,
    consumed: usize,
    ended: bool,
    malformed: Option<&'static Encoding>,
    swap: Option<(char, String)>,
}

/// The encoding that the start of the file or the user declares.
pub(super) fn declared(start: &[u8], label: Option<&str>) -> Result<Option<&'static Encoding>, Error> {
    let named = label.map(|label| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            let common = ["utf-8", "windows-1252", "utf-16le", "macintosh", "gbk", "shift_jis", "euc-kr"];
            Error::choice(format!("{} is not a known encoding", quote(label)), "encoding", common)
        })
    });
    Ok(Encoding::for_bom(start).map(|(encoding, _)| encoding).or(named.transpose()?))
}

impl<'a> Text<'a> {
    pub fn new(source: impl Read + Send + 'a, encoding: Option<&'static Encoding>) -> Self {
        Self {
            source: Box::new(source),
            decoder: encoding.map(Encoding::new_decoder_with_bom_removal),
            guess: Guess::default(),
            bytes: Vec::new(),
            text: String::new(),
            consumed: 0,
            ended: false,
            malformed: None,
            swap: None,
        }
    }

    pub fn guess(&self) -> Guess {
        self.guess.clone()
    }

    /// The next `bytes` or more of text, or as much as there is, without consuming it.
    pub fn peek(&mut self, bytes: usize) -> io::Result<&str> {
        while self.text.len() - self.consumed < bytes && !self.ended {
            self.decode_block()?;
        }
        Ok(&self.text[self.consumed..])
    }

    /// Replaces a character in all the text still to come.
    pub fn swap(&mut self, from: char, to: char) {
        self.text = self.text[self.consumed..].replace(from, &to.to_string());
        self.consumed = 0;
        self.swap = Some((from, to.to_string()));
    }

    fn read_block(&mut self) -> io::Result<()> {
        self.ended = (self.source.by_ref().take(BLOCK).read_to_end(&mut self.bytes)? as u64) < BLOCK;
        Ok(())
    }

    fn decode_block(&mut self) -> io::Result<()> {
        self.bytes.clear();
        self.read_block()?;
        if self.decoder.is_none() && !self.bytes.is_ascii() {
            // The first telling byte may be the block's last, so the detector gets to see another.
            if !self.ended {
                self.read_block()?;
            }
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.bytes, self.ended);
            // The text is mostly English, so a lone accent is far likelier Western than Baltic. The hint breaks such ties.
            let encoding = self.guess.get_or_init(|| detector.guess(Some(b"uk"), Utf8Detection::Allow));
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
        }
        let start = self.text.len();
        match &mut self.decoder {
            None => self.text.push_str(str::from_utf8(&self.bytes).expect("ASCII is UTF-8")),
            Some(decoder) => {
                let room = decoder.max_utf8_buffer_length_without_replacement(self.bytes.len());
                self.text.reserve(room.expect("a block is small"));
                let (result, _) = decoder.decode_to_string_without_replacement(&self.bytes, &mut self.text, self.ended);
                if let DecoderResult::Malformed(..) = result {
                    self.malformed = Some(decoder.encoding());
                    self.ended = true;
                }
            }
        }
        if let Some((from, to)) = &self.swap {
            let swapped = self.text.split_off(start).replace(*from, to);
            self.text.push_str(&swapped);
        }
        Ok(())
    }
}

impl BufRead for Text<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.text.len() {
            self.text.clear();
            self.consumed = 0;
            if let (true, Some(encoding)) = (self.peek(1)?.is_empty(), self.malformed) {
                let name = encoding.name();
                let cause = format!("this is not {name} text; save the file as UTF-8, or name its own with --encoding");
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
        }
        Ok(&self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, bytes: usize) {
        self.consumed += bytes;
    }
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
