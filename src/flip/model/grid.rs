//! The bitboard: a digit for each cell, bit-sliced into planes.

use std::hash::{Hash, Hasher};

use smallvec::{SmallVec, smallvec};

use super::bounds::{MAX_CELLS, MAX_COLOURS};
use super::error::BoardError;
use super::kernels;
use crate::{Cell, Size};

/// A digit from 0 to 9 for each cell of a rectangle: the colours of the lights, how often to press
/// each button, or the lights' weights in a proof that a board has no solution.
///
/// A grid of zeros and ones takes a bit a cell, and a small one needs no allocation.
///
/// ```
/// use gridplay::flip::Grid;
///
/// let mut grid = Grid::new((3, 2))?;
/// grid.set((1, 0), 2)?;
/// assert_eq!(grid, "020/000".parse()?);
/// assert_eq!((grid.get((1, 0)), grid.get((3, 0))), (Some(2), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grid {
    width: u32,
    height: u32,
    /// One to four bit planes, the lowest first. Each holds the cells in reading order, and is
    /// padded with zeros to whole words.
    words: SmallVec<[u64; 2]>,
}

impl Grid {
    /// A grid of zeros.
    ///
    /// # Errors
    ///
    /// The size has no cells, or more than 2<sup>30</sup>.
    pub fn new(size: impl Into<Size>) -> Result<Self, BoardError> {
        check_size(size.into()).map(Self::zeros)
    }

    /// A grid with the digit that `digit` gives for each cell, asked in reading order.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new) and [`set`](Self::set).
    pub fn from_fn(
        size: impl Into<Size>,
        mut digit: impl FnMut(Cell) -> u8,
    ) -> Result<Self, BoardError> {
        let mut grid = Self::new(size)?;
        grid.size().cells().try_for_each(|cell| grid.set(cell, digit(cell)))?;
        Ok(grid)
    }

    /// The width and height.
    #[inline]
    pub const fn size(&self) -> Size {
        Size::new(self.width as usize, self.height as usize)
    }

    /// The digit of `cell`, or `None` outside the grid.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<u8> {
        let cell = cell.into();
        self.size().contains(cell).then(|| self.at(self.size().index_of(cell)))
    }

    /// Changes the digit of `cell`.
    ///
    /// # Errors
    ///
    /// The cell is outside the grid, or the digit is above 9.
    pub fn set(&mut self, cell: impl Into<Cell>, digit: u8) -> Result<(), BoardError> {
        let cell = cell.into();
        let size = self.size();
        if !size.contains(cell) {
            return Err(BoardError::Outside { cell, size });
        }
        if digit >= MAX_COLOURS {
            return Err(BoardError::Colour { cell, colour: digit, colours: MAX_COLOURS });
        }
        self.put(size.index_of(cell), digit);
        Ok(())
    }

    /// The cells that are not 0, with their digits, in reading order.
    pub fn non_zero(&self) -> impl Iterator<Item = (Cell, u8)> + '_ {
        self.support().map(|index| (self.size().cell_at(index), self.at(index)))
    }

    /// The grid after a quarter turn clockwise.
    ///
    /// ```
    /// use gridplay::flip::Grid;
    ///
    /// let grid: Grid = "123/456".parse()?;
    /// assert_eq!(grid.turned(), "41/52/63".parse()?);
    /// assert_eq!(grid.mirrored(), "321/654".parse()?);
    /// # Ok::<(), gridplay::flip::ParseError>(())
    /// ```
    #[must_use]
    pub fn turned(&self) -> Self {
        let (width, height) = (self.size().width(), self.size().height());
        self.moved(Size::new(height, width), |cell| Cell::new(height - 1 - cell.y(), cell.x()))
    }

    /// The grid with left and right swapped.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        self.moved(self.size(), |cell| Cell::new(self.size().width() - 1 - cell.x(), cell.y()))
    }

    fn moved(&self, size: Size, image: impl Fn(Cell) -> Cell) -> Self {
        let mut moved = Self::zeros(size);
        self.non_zero().for_each(|(cell, digit)| moved.put(size.index_of(image(cell)), digit));
        moved
    }

    /// A grid of zeros, without the check of [`new`](Self::new): `size` must have passed
    /// [`check_size`].
    pub(crate) fn zeros(size: Size) -> Self {
        Self::from_words(size, smallvec![0; size.area().div_ceil(64)])
    }

    /// The same digit in every cell.
    pub(crate) fn filled(size: Size, digit: u8) -> Self {
        let mut grid = Self::zeros(size);
        let length = grid.plane_length();
        grid.add_planes_for(digit);
        for (bit, plane) in grid.words.chunks_mut(length).enumerate() {
            if digit >> bit & 1 == 1 {
                plane.fill(u64::MAX);
                plane[length - 1] >>= length * 64 - size.area();
            }
        }
        grid
    }

    /// A binary grid of at most 64 cells, from the bits of `word`.
    #[inline]
    pub(crate) fn from_word(size: Size, word: u64) -> Self {
        Self::from_words(size, SmallVec::from_buf_and_len([word, 0], 1))
    }

    /// A binary grid from its one bit plane. Any bits past the last cell must be 0.
    pub(crate) fn from_bits(size: Size, mut bits: Vec<u64>) -> Self {
        bits.truncate(size.area().div_ceil(64));
        Self::from_words(size, SmallVec::from_vec(bits))
    }

    #[inline]
    fn from_words(size: Size, words: SmallVec<[u64; 2]>) -> Self {
        Self { width: size.width() as u32, height: size.height() as u32, words }
    }

    #[inline]
    pub(crate) const fn plane_length(&self) -> usize {
        self.size().area().div_ceil(64)
    }

    /// The lowest bit plane, which is the whole of a binary grid.
    #[inline]
    pub(crate) fn bits(&self) -> &[u64] {
        &self.words[..self.plane_length()]
    }

    #[inline]
    pub(crate) fn bits_mut(&mut self) -> &mut [u64] {
        let length = self.plane_length();
        &mut self.words[..length]
    }

    /// The words of exactly those bit planes that are needed to hold values up to `digit`. Missing
    /// planes are added.
    pub(crate) fn planes_mut(&mut self, digit: u8) -> &mut [u64] {
        self.add_planes_for(digit);
        let length = depth(digit) * self.plane_length();
        &mut self.words[..length]
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> u8 {
        let mut word = index / 64;
        let mut plane = 0;
        let mut digit = 0;
        while let Some(bits) = self.words.get(word) {
            digit |= ((bits >> (index % 64) & 1) as u8) << plane;
            word += self.plane_length();
            plane += 1;
        }
        digit
    }

    #[inline]
    pub(crate) fn put(&mut self, index: usize, digit: u8) {
        if digit > 1 {
            self.add_planes_for(digit);
        }
        let mut word = index / 64;
        let mut rest = digit;
        let length = self.plane_length();
        while let Some(bits) = self.words.get_mut(word) {
            *bits = *bits & !(1 << (index % 64)) | u64::from(rest & 1) << (index % 64);
            word += length;
            rest >>= 1;
        }
    }

    /// Adds `times` times `other` to this grid, cell by cell, modulo `colours`.
    pub(crate) fn add(&mut self, other: &Self, times: u8, colours: u8) {
        if colours == 2 {
            if times == 1 {
                kernels::xor_at(self.bits_mut(), other.bits(), 0);
            }
            return;
        }
        for word in 0..self.plane_length() {
            let mut digits = self.digits(word);
            kernels::add_modulo(&mut digits, &other.digits(word), times, colours);
            self.put_digits(word, &digits);
        }
    }

    fn add_planes_for(&mut self, digit: u8) {
        let length = depth(digit) * self.plane_length();
        if self.words.len() < length {
            self.words.resize(length, 0);
        }
    }

    /// Word number `word` of bit plane `plane`, or 0 if the grid has no such plane.
    #[inline]
    pub(crate) fn word(&self, plane: usize, word: usize) -> u64 {
        self.words.get(plane * self.plane_length() + word).copied().unwrap_or(0)
    }

    /// The digits of the 64 cells from index `64 * word` on, one per byte.
    #[inline]
    pub(crate) fn digits(&self, word: usize) -> [u8; 64] {
        let mut digits = [0; 64];
        let planes = self.words[word..].iter().step_by(self.plane_length());
        for (plane, bits) in planes.enumerate() {
            for (eight, byte) in digits.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
                *eight =
                    (u64::from_le_bytes(*eight) | kernels::spread(byte) << plane).to_le_bytes();
            }
        }
        digits
    }

    /// Sets the digits of the 64 cells from index `64 * word` on. Any digits past the grid's last
    /// cell must be 0.
    pub(crate) fn put_digits(&mut self, word: usize, digits: &[u8]) {
        self.add_planes_for(digits.iter().fold(0, |any, digit| any | digit));
        let length = self.plane_length();
        for (plane, bits) in self.words[word..].iter_mut().step_by(length).enumerate() {
            *bits = kernels::gather(digits, plane);
        }
    }

    /// A bitmask of the non-zero cells among the 64 from index `64 * word` on.
    #[inline]
    pub(crate) fn occupied(&self, word: usize) -> u64 {
        (0..4).fold(0, |any, plane| any | self.word(plane, word))
    }

    /// The indices of the cells that are not 0.
    pub(crate) fn support(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.plane_length())
            .flat_map(|word| kernels::ones(self.occupied(word)).map(move |bit| word * 64 + bit))
    }

    /// The sum of all digits.
    pub(crate) fn total(&self) -> u64 {
        self.planes().map(|(bit, plane)| kernels::count_ones(plane) << bit).sum()
    }

    fn planes(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.words.chunks(self.plane_length()).enumerate()
    }

    /// The dot product with a grid of the same size, plane by plane.
    pub(crate) fn dot(&self, other: &Self) -> u64 {
        let common = |a: &[u64], b: &[u64]| {
            a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum::<u64>()
        };
        self.planes()
            .flat_map(|(i, a)| other.planes().map(move |(j, b)| common(a, b) << (i + j)))
            .sum()
    }

    /// The first cell whose digit is `bound` or more.
    pub(crate) fn first_from(&self, bound: u8) -> Option<usize> {
        let is_shallow = self.words.len() == self.plane_length();
        if is_shallow && bound > 1 { None } else { self.support().find(|&i| self.at(i) >= bound) }
    }

    /// Sets the cells that are 1 in `mask` to 0.
    pub(crate) fn erase(&mut self, mask: &Self) {
        for plane in self.words.chunks_mut(mask.plane_length()) {
            plane.iter_mut().zip(mask.bits()).for_each(|(word, erased)| *word &= !erased);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// The words without trailing zeros, for comparing and hashing: equal grids may differ in their
    /// number of all-zero planes.
    fn significant_words(&self) -> &[u64] {
        &self.words[..self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)]
    }
}

/// The number of bit planes needed for values up to `digit`. The result is at least 1.
pub(crate) const fn depth(digit: u8) -> usize {
    (digit | 1).ilog2() as usize + 1
}

pub(crate) fn check_size(size: Size) -> Result<Size, BoardError> {
    if (1..=MAX_CELLS).contains(&size.area()) { Ok(size) } else { Err(BoardError::Size(size)) }
}

impl Clone for Grid {
    #[inline]
    fn clone(&self) -> Self {
        // `from_slice` is a memcpy, whereas `SmallVec::clone` copies word by word, which is slower.
        Self { words: SmallVec::from_slice(&self.words), ..*self }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size() && self.significant_words() == other.significant_words()
    }
}

impl Eq for Grid {}

impl Hash for Grid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.size().hash(state);
        self.significant_words().hash(state);
    }
}
