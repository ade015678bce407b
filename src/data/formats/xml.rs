//! As much of an XML tree as a Moodle backup needs. Its element names vary by plugin, which rules out derived types.

use quick_xml::events::{BytesStart, Event};

/// Far deeper than any backup. Walking and dropping the tree recurse.
const MAX_DEPTH: usize = 64;
/// An element takes more room here than the four bytes that it can take in the file.
const MAX_ELEMENTS: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub id: String,
    pub text: String,
    children: Vec<Element>,
}

impl Element {
    /// Gives a nameless element around the document's root.
    pub fn parse(xml: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let mut reader = quick_xml::Reader::from_str(str::from_utf8(xml)?);
        reader.config_mut().expand_empty_elements = true;
        let (mut parents, mut current, mut elements) = (Vec::new(), Self::default(), 0);
        loop {
            match reader.read_event()? {
                Event::Start(_) if parents.len() == MAX_DEPTH || elements == MAX_ELEMENTS => {
                    return Err(format!("over the limit of {MAX_ELEMENTS} elements, {MAX_DEPTH} deep").into());
                }
                Event::Start(tag) => {
                    elements += 1;
                    parents.push(std::mem::replace(&mut current, Self::open(&tag)?));
                }
                Event::End(_) => {
                    let child = std::mem::replace(&mut current, parents.pop().ok_or("an end tag has no start")?);
                    current.children.push(child);
                }
                Event::Text(text) => current.text.push_str(&text),
                Event::CData(text) => current.text.push_str(&text),
                Event::GeneralRef(name) => {
                    current.text.push_str(&quick_xml::escape::unescape(&format!("&{};", &*name))?)
                }
                Event::Eof if parents.is_empty() => return Ok(current),
                Event::Eof => return Err(format!("it ends inside <{}>", current.name).into()),
                _ => {}
            }
        }
    }

    fn open(tag: &BytesStart) -> Result<Self, quick_xml::Error> {
        let id = tag.try_get_attribute("id")?.map(|id| id.value.into_owned()).unwrap_or_default();
        Ok(Self { name: tag.name().as_ref().to_owned(), id, ..Self::default() })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The outermost elements below this one whose names pass `test`, in the file's order.
    pub fn all(&self, test: &dyn Fn(&str) -> bool) -> Vec<&Self> {
        self.children.iter().flat_map(|child| if test(&child.name) { vec![child] } else { child.all(test) }).collect()
    }
}
