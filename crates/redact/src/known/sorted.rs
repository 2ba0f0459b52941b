//! Forms in the order of their bytes, so that thousands that start alike cost no more than a few.

use super::forms::Form;

pub struct SortedForms(Vec<Form>);

impl SortedForms {
    pub fn new(mut forms: Vec<Form>) -> Self {
        forms.sort_unstable();
        Self(forms)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Form> {
        self.0.iter()
    }

    /// The forms worth comparing with `text`: each that it spells out whole, and one of those that
    /// it follows furthest. Among `ab`, `abcx`, `abcy` and `b`, the text `abcd` gives `ab` and `abcx`.
    pub fn closest_to(&self, text: impl Iterator<Item = u8>) -> Vec<&Form> {
        let mut closest = Vec::new();
        let mut alike = &self.0[..];
        for (depth, byte) in text.enumerate() {
            let whole = alike.partition_point(|form| form.bytes.len() == depth);
            closest.extend(&alike[..whole]);
            alike = &alike[whole..];
            let start = alike.partition_point(|form| form.bytes[depth] < byte);
            let end = alike.partition_point(|form| form.bytes[depth] <= byte);
            if start == end || alike.len() == 1 {
                break;
            }
            alike = &alike[start..end];
        }
        closest.extend(alike.first());
        closest
    }

    /// The first form that starts with `text`.
    pub fn starting_with(&self, text: &[u8]) -> Option<&Form> {
        let index = self.0.partition_point(|form| form.bytes[..] < *text);
        self.0
            .get(index)
            .filter(|form| form.bytes.starts_with(text))
    }
}
