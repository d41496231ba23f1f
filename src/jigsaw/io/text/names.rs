//! Edges by name, such as `owl/head`, and the `mates` lines that say which fit.

use foldhash::HashMap;

use super::error::Fault;
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::jigsaw::model::Edge;

const MAX_HALVES: usize = 32;
const MAX_NAMES: usize = 1_000_000;
/// What may stand between a motif and its half.
const JOINERS: [char; 6] = ['/', '-', '_', ' ', '.', ':'];

#[derive(Default)]
pub(super) struct Mates {
    /// Whether a name without a half is a colour, which fits itself.
    pub(super) same: bool,
    /// In lower case. Each pair is a tab's half and then a blank's.
    halves: Vec<String>,
}

impl Mates {
    /// Takes the values of a `mates` line. `None` if they are neither `same` nor two new halves.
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

    /// The motif of a lower-case name, and the index of its half. Where several halves could be
    /// meant, one that stands apart wins, then one at the end, and then the longer.
    fn split<'n>(&self, name: &'n str) -> Option<(&'n str, usize)> {
        let readings = self.halves.iter().enumerate().flat_map(|(index, half)| {
            let last = name.strip_suffix(half).map(|rest| (rest, rest.trim_end_matches(JOINERS)));
            let first =
                name.strip_prefix(half).map(|rest| (rest, rest.trim_start_matches(JOINERS)));
            [last, first].into_iter().enumerate().filter_map(move |(end, reading)| {
                let (rest, motif) = reading?;
                Some(((rest == motif && !rest.is_empty(), end, motif.len()), motif, index))
            })
        });
        readings.min().map(|(_, motif, index)| (motif, index))
    }
}

/// Numbers the motifs from 1, in the order in which they first appear.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// By the motif and the pair of halves that it has, if any.
    numbers: HashMap<(String, Option<usize>), usize>,
    /// For each motif that has appeared only once, its name and its line.
    lone: Vec<Option<(String, Span<'a>)>>,
}

impl<'a> Names<'a> {
    pub(super) fn edge(
        &mut self,
        name: &str,
        mates: &Mates,
        line: Span<'a>,
    ) -> Result<Edge, Fault> {
        let lower = name.to_lowercase();
        let (motif, half) = match mates.split(&lower) {
            Some((motif, half)) => (motif, Some(half)),
            None if mates.same => (&*lower, None),
            None => return Err(Fault::NoHalf(quote(name))),
        };
        let key = (motif.to_owned(), half.map(|half| half / 2));
        let index = *self.numbers.entry(key).or_insert(self.lone.len());
        match self.lone.get_mut(index) {
            Some(lone) => *lone = None,
            None if index == MAX_NAMES => return Err(Fault::Limit(MAX_NAMES, "names of edges")),
            None => self.lone.push(Some((quote(name), line))),
        }
        let kind =
            half.map_or(Edge::colour as fn(_) -> _, |half| [Edge::outer, Edge::inner][half % 2]);
        Ok(kind(index as u32 + 1))
    }

    /// Notes the names that nothing fits, as each may be a slip of the pen.
    pub(super) fn note_lone(&self, notes: &mut Notes) {
        for (name, line) in self.lone.iter().flatten() {
            notes.add(*line, format_args!("no edge fits {name}; is it spelt like the others?"));
        }
    }
}
