//! A game record: a board with its history and its properties.

use super::properties::{
    self, COMMENT, DATE, EVENT, PLACE, PLAYERS, Properties, RESULT, is_header,
};
use super::tree::Tree;
use crate::connect6::Board;
use crate::core::names::names;
use crate::{Player, Status};

/// A game with its players, event, result, comments and variations.
///
/// `FromStr` reads every [`Form`] and detects which it is; it also reads numbered turns, and the
/// diagram that a [`Board`] displays. The record's board is the end of the main line. `Display`
/// writes [`Form::Sgf`], which loses nothing, and that text is also the `serde` form.
/// [`parse_all`](Self::parse_all) reads a collection of games.
///
/// ```
/// use gridplay::connect6::{BLACK, Form, Record};
///
/// let record: Record = "(;FF[4]PB[Ada];B[j10];W[k11l10])".parse()?;
/// assert_eq!(record.player(BLACK), Some("Ada"));
/// assert_eq!(*record.board(), "j10 k11 l10".parse()?);
///
/// let contest = record.with_event("Open").to_text(Form::Contest)?;
/// assert_eq!(contest, "{[C6][Ada][][][][Open];B(J,10);W(K,11);W(L,10)}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub(super) board: Board,
    pub(super) tree: Tree,
}

/// A text format for a [`Record`].
///
/// ```
/// use gridplay::connect6::{Form, Record};
///
/// let record: Record = "j10 k11 l10".parse()?;
/// assert!(record.to_text(Form::LittleGolem)?.contains(";W[k11l10]"));
/// assert_eq!("little-golem".parse(), Ok(Form::LittleGolem));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// `j10 k11 l10`, after a comment line each for the players, event, date, place and result.
    List,
    /// `(;GM[511];B[JJ];W[KK];W[LJ])`: SGF with a node for each stone, as the Connect6 programs of
    /// National Chiao Tung University (NCTU) write it.
    Sgf,
    /// `(;FF[4];B[j10];W[k11l10])`: SGF with a node for each turn, as Little Golem has it.
    LittleGolem,
    /// `{[C6][..];B(J,10);W(K,11);W(L,10)}`, the form of the Chinese computer games contests.
    Contest,
}

names!(Form: List = "list", Sgf = "sgf", LittleGolem = "little-golem", Contest = "contest");

impl Record {
    /// The position at the end of the game's main line, with the stones that led to it.
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// The final position with its history, without the record's properties and variations.
    pub fn into_board(self) -> Board {
        self.board
    }

    /// The name of one side.
    pub fn player(&self, side: Player) -> Option<&str> {
        self.property(PLAYERS[side.index()])
    }

    /// The name of the event.
    pub fn event(&self) -> Option<&str> {
        self.property(EVENT)
    }

    /// When the game was played, as the record spells it.
    pub fn date(&self) -> Option<&str> {
        self.property(DATE)
    }

    /// Where the game was played.
    pub fn place(&self) -> Option<&str> {
        self.property(PLACE)
    }

    /// How the game ended. This is the result that the record states, such as a resignation, or
    /// else the status of the board if the game is over. It is never [`Status::Turn`].
    pub fn result(&self) -> Option<Status> {
        let shown = Some(self.board.status()).filter(|status| status.is_over());
        self.property(RESULT).and_then(properties::read_result).or(shown)
    }

    /// The first of the [`comments`](Self::comments) on the position after `stones` stones.
    pub fn comment(&self, stones: usize) -> Option<&str> {
        self.comments(stones).next()
    }

    /// The comments on the position after this many stones, or on the whole game for 0. There can
    /// be several, since SGF allows nodes without a stone.
    pub fn comments(&self, stones: usize) -> impl Iterator<Item = &str> {
        let nodes = self.tree.main_line().filter(move |&(played, _)| played == stones);
        nodes.filter_map(|(_, node)| node.properties.get(COMMENT))
    }

    /// The first value of an SGF property of the whole game, such as `"BR"` for Black's rank.
    pub fn property(&self, name: &str) -> Option<&str> {
        let mut nodes = self.tree.main_line().filter(|&(stones, _)| stones == 0 || is_header(name));
        nodes.find_map(|(_, node)| node.properties.get(name))
    }

    /// Sets the name of one side. Here and in the other setters, empty text removes the entry.
    #[must_use]
    pub fn with_player(self, side: Player, name: &str) -> Self {
        self.with_property(PLAYERS[side.index()], name)
    }

    /// Sets the name of the event.
    #[must_use]
    pub fn with_event(self, event: &str) -> Self {
        self.with_property(EVENT, event)
    }

    /// Sets when the game was played. A date that starts with its year is written to SGF in ISO
    /// form, such as `2024-05-01`.
    #[must_use]
    pub fn with_date(self, date: &str) -> Self {
        self.with_property(DATE, date)
    }

    /// Sets where the game was played.
    #[must_use]
    pub fn with_place(self, place: &str) -> Self {
        self.with_property(PLACE, place)
    }

    /// Sets the stated result of the game. [`Status::Turn`] removes it.
    #[must_use]
    pub fn with_result(self, result: Status) -> Self {
        self.with_property(RESULT, properties::result_text(result))
    }

    /// Sets the comment on the last stone, or on the game if no stone has been played.
    #[must_use]
    pub fn with_comment(mut self, comment: &str) -> Self {
        self.properties_of(self.board.stones().len()).set(COMMENT, comment);
        self
    }

    /// The record with its main line replaced by the history of `board`, as after playing on or
    /// taking stones back. From the first stone at which the two differ, the old stones are dropped
    /// with their comments and variations. The stated result is dropped if they differ at all.
    #[must_use]
    pub fn with_board(mut self, board: Board) -> Self {
        let (old, new) = (self.board.stones(), board.stones());
        let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let is_same_game = old == new;
        if self.board.rewound() == board.rewound() {
            self.tree.follow(&board, shared);
        } else {
            self.tree.0.truncate(1);
            self.tree.set_up(&board);
            self.tree.follow(&board, 0);
        }
        let record = Self { board, ..self };
        if is_same_game { record } else { record.with_property(RESULT, "") }
    }

    /// The properties of the main line's stone with this number, or of the root for 0.
    pub(super) fn properties_of(&mut self, stone: usize) -> &mut Properties {
        let index = self.tree.index_of(stone).expect("each stone of the board has its node");
        &mut self.tree.0[index].properties
    }

    fn with_property(mut self, name: &str, value: &str) -> Self {
        let length = self.tree.main_line().count();
        self.tree.0[..length].iter_mut().for_each(|node| node.properties.remove(name));
        self.tree.root_mut().set(name, value);
        self
    }
}

impl From<Board> for Record {
    fn from(board: Board) -> Self {
        Self::default().with_board(board)
    }
}
