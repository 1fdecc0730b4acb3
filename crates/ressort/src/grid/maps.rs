//! What a [`GridWalker`](super::GridWalker) walks on.

use crate::error::{Check, Result};
use crate::geometry::{Bounds, Corridor};
use crate::spatial::BoxTree;
use crate::terrain::TileMap;
use glam::{IVec2, UVec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

const CHECK: Check = Check("grid");

/// Something on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its value, which is not 0.
    pub value: i32,
    /// The cell that was asked about.
    pub cell: IVec2,
    /// On a [`SparseGrid`], the number of the object.
    pub object: Option<usize>,
}

/// Cells from (0, 0) up to a size, with things on them.
pub trait Grid {
    /// Columns and rows.
    fn size(&self) -> UVec2;

    /// Visits what is on a cell. Where several things are, the first visited is the one on top.
    fn each_on(&self, cell: IVec2, visit: &mut dyn FnMut(Found));
}

fn visit_value(value: i32, cell: IVec2, visit: &mut dyn FnMut(Found)) {
    if value != 0 {
        visit(Found { value, cell, object: None });
    }
}

fn check_size(size: UVec2) -> Result<()> {
    let fits = size.min_element() >= 1 && size.max_element() <= 1 << 30;
    CHECK.that("size", fits, "must be from 1 to 1,073,741,824 cells each way")
}

/// A grid with a value for every cell: 0 is empty, a positive value blocks, a negative one can be
/// crossed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    size: UVec2,
    values: Vec<i32>,
}

impl Matrix {
    /// From rows of one length. The first is row 0.
    pub fn from_rows(rows: &[impl AsRef<[i32]>]) -> Result<Self> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(odd) = rows.iter().position(|row| row.as_ref().len() != width) {
            return Err(CHECK
                .error("rows", format!("must all have {width} values, and row {odd} does not")));
        }
        let size = UVec2::new(width as u32, rows.len() as u32);
        check_size(size)?;
        Ok(Self { size, values: rows.iter().flat_map(AsRef::as_ref).copied().collect() })
    }

    /// The matrix with its last row as row 0: rows written top first then suit a walker with y up.
    pub fn flipped_y(self) -> Self {
        Self {
            values: self.values.rchunks(self.size.x as usize).flatten().copied().collect(),
            ..self
        }
    }

    /// The value of a cell; 0 outside the grid.
    pub fn get(&self, cell: impl Into<IVec2>) -> i32 {
        self.index(cell.into()).map_or(0, |index| self.values[index])
    }

    /// Changes a cell.
    pub fn set(&mut self, cell: impl Into<IVec2>, value: i32) -> Result<()> {
        let cell = cell.into();
        let outside =
            || CHECK.error("cell", format!("{cell} is outside a grid of size {}", self.size));
        let index = self.index(cell).ok_or_else(outside)?;
        self.values[index] = value;
        Ok(())
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = cell.as_uvec2().cmplt(self.size).all();
        inside.then(|| cell.y as usize * self.size.x as usize + cell.x as usize)
    }
}

impl Grid for Matrix {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn each_on(&self, cell: IVec2, visit: &mut dyn FnMut(Found)) {
        visit_value(self.get(cell), cell, visit);
    }
}

/// A world's tile map can be walked too, by the signs of its values.
impl Grid for TileMap {
    fn size(&self) -> UVec2 {
        self.size()
    }

    fn each_on(&self, cell: IVec2, visit: &mut dyn FnMut(Found)) {
        visit_value(self.get(cell), cell, visit);
    }
}

/// A thing that covers a box of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct GridObject {
    /// Its least cell.
    pub cell: IVec2,
    /// Columns and rows.
    pub size: UVec2,
    /// As in a [`Matrix`].
    pub value: i32,
}

/// A grid that is empty but for a list of objects. Its memory follows their number, not its size.
#[derive(Clone, Debug)]
pub struct SparseGrid {
    size: UVec2,
    objects: Vec<Option<GridObject>>,
    tree: BoxTree,
}

impl SparseGrid {
    /// A grid of this size with these objects, numbered from 0. Later ones lie on top.
    pub fn new(
        size: impl Into<UVec2>,
        objects: impl IntoIterator<Item = GridObject>,
    ) -> Result<Self> {
        let mut grid = Self { size: size.into(), objects: Vec::new(), tree: BoxTree::default() };
        check_size(grid.size)?;
        objects.into_iter().try_for_each(|object| grid.add(object).map(drop))?;
        Ok(grid)
    }

    /// Adds an object, and gives its number.
    pub fn add(&mut self, object: GridObject) -> Result<usize> {
        check_size(object.size)?;
        let min = object.cell.as_dvec2();
        self.tree.insert(
            self.objects.len() as u32,
            Bounds { min, max: min + object.size.as_dvec2() - 1.0 },
        );
        self.objects.push(Some(object));
        Ok(self.objects.len() - 1)
    }

    /// The object with this number, unless it has been removed.
    pub fn get(&self, number: usize) -> Option<GridObject> {
        self.objects.get(number).copied().flatten()
    }

    /// Takes an object away. The others keep their numbers.
    pub fn remove(&mut self, number: usize) -> Option<GridObject> {
        let object = self.objects.get_mut(number)?.take();
        self.tree.remove(number as u32);
        object
    }
}

impl Grid for SparseGrid {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn each_on(&self, cell: IVec2, visit: &mut dyn FnMut(Found)) {
        let (mut numbers, at) = (smallvec::SmallVec::<[u32; 4]>::new(), cell.as_dvec2());
        self.tree.visit(&mut Corridor::still(Bounds { min: at, max: at }), &mut |number, _| {
            numbers.push(number)
        });
        numbers.sort_unstable();
        for number in numbers.into_iter().rev().map(|number| number as usize) {
            if let Some(object) = self.get(number).filter(|object| object.value != 0) {
                visit(Found { value: object.value, cell, object: Some(number) });
            }
        }
    }
}
