//! What one character moves among: the terrain, and the characters that block it.

use super::body::Character;
use super::def::Profile;
use crate::geometry::{Bounds, Corridor};
use crate::handle::{CharacterId, Collider, Handles, Id};
use crate::spatial::BoxTree;
use crate::terrain::{Obstacles, Piece, Role, Roles, Terrain, Traits};
use glam::DVec2;
use smallvec::SmallVec;

/// The most shoves that one move tries, and so the longest row that can be pushed.
const MAX_SHOVES: u32 = 100;

/// A character with more than this many on its very centre passes through them all. They could not
/// be parted, and trying would cost the square of their number.
const MOB: u32 = 32;

/// Finds characters by place: those that are not solid, then those that are.
#[derive(Clone, Debug, Default)]
pub(super) struct Index([BoxTree; 2]);

impl Index {
    #[inline(never)]
    pub fn follow(&mut self, id: CharacterId, character: &Character) {
        let shift = character.state.position - character.state.previous;
        self.0[usize::from(character.profile.solid)].follow(id.slot(), character.bounds(), shift);
    }

    pub fn remove(&mut self, id: CharacterId) {
        self.0.iter_mut().for_each(|tree| tree.remove(id.slot()));
    }
}

/// Every character, to be read.
#[derive(Clone, Copy)]
pub(crate) struct Company<'a> {
    pub(super) bodies: &'a [Character],
    pub(super) handles: &'a Handles<CharacterId>,
    pub(super) index: &'a Index,
}

impl<'a> Company<'a> {
    #[inline]
    fn piece(&self, index: usize, at: DVec2) -> Piece<'a> {
        let collider = Collider::Character(self.handles.ids()[index]);
        Piece::still(&self.bodies[index].profile.shape, at, collider, &Traits::PLAIN)
    }

    #[inline]
    fn each(
        &self,
        only_solid: bool,
        corridor: &mut Corridor,
        mut visit: impl FnMut(usize, &mut Corridor),
    ) {
        for tree in &self.index.0[usize::from(only_solid)..] {
            tree.visit(corridor, &mut |slot, corridor| {
                let index = self.handles.index_of_slot(slot);
                if corridor.swept.meets(&self.bodies[index].bounds()) {
                    visit(index, corridor);
                }
            });
        }
    }
}

impl<'a> Obstacles<'a> for Company<'a> {
    fn visit(
        &self,
        corridor: &mut Corridor,
        mask: u32,
        _: Roles,
        visit: &mut impl FnMut(&Piece<'a>, &mut Corridor),
    ) {
        self.each(false, corridor, |index, corridor| {
            let body = &self.bodies[index];
            if body.profile.def.layers & mask != 0 {
                visit(&self.piece(index, body.state.position), corridor);
            }
        });
    }
}

/// Characters that a move has pushed, by index, and where to. They are moved once it is over, so
/// a dry run pushes just as the real one does.
pub(super) type Shoves = SmallVec<[(usize, DVec2); 2]>;

pub(super) struct Surroundings<'a> {
    pub terrain: &'a Terrain,
    /// `None` while no character is solid.
    pub company: Option<Company<'a>>,
    /// The index of the character that is moving.
    pub mover: usize,
    pub shoves: Shoves,
    /// How many more shoves this move may try. A packed heap could ask for them without end.
    pub effort: u32,
    gathered: Option<Gathered<'a>>,
}

/// All that is about one character. A move takes several sweeps, and one search then serves them.
struct Gathered<'a> {
    mover: usize,
    bounds: Bounds,
    pieces: SmallVec<[(Bounds, Piece<'a>); 8]>,
    others: SmallVec<[usize; 8]>,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn new(terrain: &'a Terrain, company: Option<Company<'a>>, mover: usize) -> Self {
        Self { terrain, company, mover, shoves: Shoves::new(), effort: MAX_SHOVES, gathered: None }
    }

    /// Leaves the other characters out, if the mover is in a [`MOB`].
    pub fn ignore_any_mob(&mut self, centre: DVec2) {
        if self.gathered.is_some() || self.company.is_none() {
            return;
        }
        let mut count = 0;
        let mut here = Corridor::still(Bounds::around(centre, DVec2::ZERO));
        self.visit_company(&mut here, &mut |_, here| {
            count += 1;
            if count > MOB {
                here.close();
            }
        });
        self.company = self.company.filter(|_| count <= MOB);
    }

    /// Finds what the mover can meet within `bounds`, unless that is too much to be worth listing.
    pub fn gather(&mut self, bounds: Bounds, mask: u32) {
        let (mut near, mover) = (Corridor::still(bounds), self.mover);
        let all = self.gathered.insert(Gathered {
            mover,
            bounds,
            pieces: SmallVec::new(),
            others: SmallVec::new(),
        });
        let mut fits = true;
        self.terrain.visit(
            &mut near,
            mask,
            Roles::BLOCKING.with(Role::Ladder, true),
            &mut |piece, _| {
                fits &= all.pieces.len() < all.pieces.inline_size();
                if fits {
                    all.pieces.push((piece.bounds(), *piece));
                }
            },
        );
        if let Some(company) = self.company {
            company.each(!company.bodies[mover].profile.solid, &mut near, |index, near| {
                fits &= all.others.len() < all.others.inline_size();
                if fits {
                    all.others.push(index);
                } else {
                    near.close();
                }
            });
        }
        if !fits {
            self.gathered = None;
        }
    }

    #[inline]
    fn gathered_over(&self, corridor: &Corridor) -> Option<&Gathered<'a>> {
        self.gathered
            .as_ref()
            .filter(|all| all.mover == self.mover && all.bounds.holds(&corridor.swept))
    }

    pub fn shoved_to(&self, index: usize) -> Option<DVec2> {
        self.shoves.iter().find(|(shoved, _)| *shoved == index).map(|(_, at)| *at)
    }

    /// Whether other characters rule out the short ways among tiles, for a move from `at`.
    #[inline(always)]
    pub fn bars_tiles(&self, profile: &Profile, at: DVec2, delta: DVec2) -> bool {
        self.company.is_some()
            && (self.terrain.maps.all().is_empty()
                || self.any_company_in(profile.vicinity(at, delta)))
    }

    #[inline(never)]
    fn any_company_in(&self, bounds: Bounds) -> bool {
        let mut found = false;
        self.visit_company(&mut Corridor::still(bounds), &mut |_, near| {
            found = true;
            near.close();
        });
        found
    }

    fn visit_company(
        &self,
        corridor: &mut Corridor,
        visit: &mut dyn FnMut(&Piece<'a>, &mut Corridor),
    ) {
        let Some(company) = self.company else { return };
        let ours = &company.bodies[self.mover].profile;
        let blocks = |index: usize| {
            let theirs = &company.bodies[index].profile;
            index != self.mover
                && (ours.solid || theirs.solid)
                && ours.def.mask & theirs.def.layers != 0
                && theirs.def.mask & ours.def.layers != 0
        };
        let mut offer = |index: usize, corridor: &mut Corridor| {
            let near = corridor.swept.meets(&company.bodies[index].bounds());
            if near && blocks(index) && self.shoved_to(index).is_none() {
                visit(&company.piece(index, company.bodies[index].state.position), corridor);
            }
        };
        match self.gathered_over(corridor) {
            Some(all) => all.others.iter().for_each(|&index| offer(index, corridor)),
            None => company.each(!ours.solid, corridor, offer),
        }
        for &(index, at) in self.shoves.iter().filter(|(index, _)| blocks(*index)) {
            visit(&company.piece(index, at), corridor);
        }
    }
}

impl<'a> Obstacles<'a> for Surroundings<'a> {
    #[inline]
    fn visit(
        &self,
        corridor: &mut Corridor,
        mask: u32,
        roles: Roles,
        visit: &mut impl FnMut(&Piece<'a>, &mut Corridor),
    ) {
        match self.gathered_over(corridor) {
            Some(all) => {
                for (bounds, piece) in &all.pieces {
                    if roles.has(piece.traits.role) && corridor.swept.meets(bounds) {
                        visit(piece, corridor);
                    }
                }
            }
            None => self.terrain.visit(corridor, mask, roles, visit),
        }
        if self.company.is_some() && roles.has(Role::Solid) {
            self.visit_company(corridor, visit);
        }
    }
}
