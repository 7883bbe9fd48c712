//! The indexes that are derived from the stored tables.
//!
//! Most of their rows belong to one target or one product, its subject. So the indexes of a whole catalog and those of
//! a layer come from the same code: for every subject, or for those that the layer touches.

mod arches;
mod fixed;
mod loose;
mod quirks;
mod schemes;
mod subjects;

use subjects::Subjects;

use crate::Catalog;
use crate::edits::Edits;

/// Every row of the indexes of `stored`, which has none yet.
pub(crate) fn whole(stored: &Catalog) -> Edits {
    let mut edits = Subjects::all(stored).index(stored);
    fixed::add(stored, &mut edits);
    quirks::add(stored, &mut edits);
    schemes::add(stored, &mut edits);
    loose::settle(&edits.laid_over(stored), &mut edits);
    edits
}

/// What the indexes of `base` need to suit `layered`, whose layer leaves them alone so far.
pub(crate) fn edits(base: &Catalog, layered: &Catalog) -> Edits {
    let subjects = Subjects::changed(layered);
    let mut edits = subjects.index(layered);
    edits.undo(subjects.index(base));
    loose::settle(&edits.laid_over(layered), &mut edits);
    edits
}
