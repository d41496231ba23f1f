//! Edges given by name, such as `owl/head`, and the `mates` rules that say which names match.
//!
//! A name consists of a motif (`owl`) and a half (`head`). After `mates head tail`, `owl/head` is a
//! tab and `owl/tail` is its blank.

use foldhash::HashMap;

use super::error::Fault;
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::jigsaw::model::Edge;

/// The maximum number of words such as `head` and `tail` in all `mates` rules, two for each rule.
/// The limit, a round number, bounds the time, since every edge name is tested against every word.
const MAX_HALVES: usize = 32;
/// The maximum number of distinct named shapes and colours in a list. The limit, a round number,
/// bounds the memory used.
const MAX_NAMES: usize = 1_000_000;
/// The characters that may separate the two parts of an edge name, as in `owl/head` or `head-owl`.
const JOINERS: [char; 6] = ['/', '-', '_', ' ', '.', ':'];

/// The `mates` rules of a piece list, which say which named edges match.
#[derive(Default)]
pub(super) struct Mates {
    /// Whether the text has the line `mates same`. An edge name that has none of the words in
    /// `halves` is then a colour, which matches edges of the same name.
    pub(super) same: bool,
    /// The pairs of words from rules such as `mates head tail`, flattened and in lower case. In an
    /// edge's name, the first word of a pair marks a tab, and the second marks the matching blank.
    halves: Vec<String>,
}

impl Mates {
    /// Adds a rule for matching named edges, given the words after the keyword `mates`. They must
    /// be `same`, or two different words such as `head tail`. Those two must both be new, or repeat
    /// an earlier rule. Returns `None` if the rule is invalid.
    pub(super) fn add(&mut self, values: &[&str]) -> Option<()> {
        let values = values.iter().flat_map(|value| value.split('/')).take(3);
        match &values.map(str::to_lowercase).collect::<Vec<_>>()[..] {
            [same] if same == "same" => self.same = true,
            pair if self.halves.chunks(2).any(|known| known == pair) => {}
            pair @ [tab, blank] if tab != blank && self.halves.len() < MAX_HALVES => {
                let is_new = |half: &String| !half.is_empty() && !self.halves.contains(half);
                pair.iter().all(is_new).then_some(())?;
                self.halves.extend_from_slice(pair);
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) const fn are_stated(&self) -> bool {
        self.same || !self.halves.is_empty()
    }

    pub(super) fn has_half(&self, name: &str) -> bool {
        self.split(&name.to_lowercase()).is_some()
    }

    /// Splits a lower-case edge name such as `owl/head` into its motif (`owl`) and one of the words
    /// in `halves` (`head`). Returns the best such split, or `None` if the name has no such word.
    fn split<'n>(&self, name: &'n str) -> Option<Split<'n>> {
        let splits = self.halves.iter().enumerate().flat_map(|(half, word)| {
            let suffix = name.strip_suffix(word).map(|rest| (rest, rest.trim_end_matches(JOINERS)));
            let prefix =
                name.strip_prefix(word).map(|rest| (rest, rest.trim_start_matches(JOINERS)));
            [(suffix, false), (prefix, true)].into_iter().filter_map(move |(found, is_prefix)| {
                let (rest, motif) = found?;
                let lacks_joiner = rest == motif && !rest.is_empty();
                Some(Split { lacks_joiner, is_prefix, motif_len: motif.len(), motif, half })
            })
        });
        splits.min()
    }
}

/// One way to split an edge name such as `owl/head` into a motif (`owl`) and a half (`head`). The
/// derived order puts the best split first: a half set off by punctuation, then a half at the end
/// of the name, then the shorter motif.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Split<'n> {
    lacks_joiner: bool,
    is_prefix: bool,
    motif_len: usize,
    motif: &'n str,
    /// The index in [`Mates::halves`] of the word that the name starts or ends with.
    half: usize,
}

/// Interns edge names as shapes and colours, numbered from 1 in order of first appearance.
#[derive(Default)]
pub(super) struct NamedEdges<'a> {
    /// The index, from 0, of each shape or colour. The key is the motif (`owl` in `owl/head`) and
    /// the index of the `mates` rule that the name uses, or `None` for a colour.
    numbers: HashMap<(String, Option<usize>), usize>,
    /// For each shape or colour that has occurred only once, its quoted name and its source line.
    /// The entry becomes `None` at the second occurrence.
    seen_once: Vec<Option<(String, Span<'a>)>>,
}

impl<'a> NamedEdges<'a> {
    pub(super) fn edge(
        &mut self,
        name: &str,
        mates: &Mates,
        line: Span<'a>,
    ) -> Result<Edge, Fault> {
        let lower = name.to_lowercase();
        let (motif, half) = match mates.split(&lower) {
            Some(Split { motif, half, .. }) => (motif, Some(half)),
            None if mates.same => (&*lower, None),
            None => return Err(Fault::NoHalf(quote(name))),
        };
        let key = (motif.to_owned(), half.map(|half| half / 2));
        let index = *self.numbers.entry(key).or_insert(self.seen_once.len());
        match self.seen_once.get_mut(index) {
            Some(entry) => *entry = None,
            None if index == MAX_NAMES => return Err(Fault::Limit(MAX_NAMES, "names of edges")),
            None => self.seen_once.push(Some((quote(name), line))),
        }
        let kind =
            half.map_or(Edge::colour as fn(_) -> _, |half| [Edge::outer, Edge::inner][half % 2]);
        Ok(kind(index as u32 + 1))
    }

    /// Warns of each shape or colour that occurs only once: nothing can match it, so its name may
    /// be a typo.
    pub(super) fn note_unmatched(&self, notes: &mut Notes) {
        for (name, line) in self.seen_once.iter().flatten() {
            notes.add(*line, format_args!("no edge fits {name}; is it spelt like the others?"));
        }
    }
}
