//! The store of solids, and of zones: shapes with a place, some of which move.
//!
//! What moves is kept apart from what does not, with a tree of its own, so that a still level
//! costs a step nothing and a snapshot shares it.

use super::motion::Progress;
use super::{Motion, Piece, Role, Roles, SolidDef, Surface, Traits, ZoneDef};
use crate::draw::{Color, DrawLayer};
use crate::error::{Check, Result};
use crate::geometry::{Bounds, Convex, Corridor, Rect, Shape};
use crate::handle::{Collider, Handles, Id, Maker, SolidId, ZoneId};
use crate::saving;
use crate::spatial::BoxTree;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A shape with more parts than this gets a tree of them.
const LISTED_PARTS: usize = 4;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(bound(deserialize = "I: Id + Deserialize<'de>")))]
pub(crate) struct Fixtures<I> {
    handles: Handles<I>,
    shelf: Arc<Shelf>,
    movers: Vec<Mover>,
    #[cfg_attr(feature = "serde", serde(skip))]
    moving_tree: BoxTree,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Shelf {
    entries: Vec<Entry>,
    #[cfg_attr(feature = "serde", serde(skip))]
    still_tree: BoxTree,
    #[cfg_attr(feature = "serde", serde(skip))]
    role_counts: [u32; 5],
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Entry {
    form: Arc<Form>,
    place: Place,
}

/// An offset is from where the shape was given.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
enum Place {
    Still { offset: DVec2 },
    Moving { mover: u32 },
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "SavedForm"))]
struct Form {
    shape: Shape,
    traits: Traits,
    layers: u32,
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::saving::unhashed"))]
    color: Color,
    #[cfg_attr(feature = "serde", serde(skip))]
    bounds: Bounds,
    #[cfg_attr(feature = "serde", serde(skip))]
    parts: smallvec::SmallVec<[Convex; 1]>,
    #[cfg_attr(feature = "serde", serde(skip))]
    tree: Option<Box<BoxTree>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Mover {
    slot: u32,
    offset: DVec2,
    /// How far it moved in the last tick.
    shift: DVec2,
    motion: Arc<Motion>,
    progress: Progress,
}

#[cfg_attr(feature = "serde", derive(Deserialize))]
struct SavedForm {
    shape: Shape,
    traits: Traits,
    layers: u32,
    color: Color,
}

impl TryFrom<SavedForm> for Form {
    type Error = crate::Error;

    fn try_from(SavedForm { shape, traits, layers, color }: SavedForm) -> Result<Self> {
        traits.surface.validate(saving::CHECK)?;
        Self::new(shape, traits, layers, color, saving::CHECK)
    }
}

impl Form {
    fn new(shape: Shape, traits: Traits, layers: u32, color: Color, check: Check) -> Result<Self> {
        let parts = shape.parts(check)?;
        let bounds = parts.iter().fold(Bounds::EMPTY, |all, part| all.union(&part.bounds()));
        let mut tree = (parts.len() > LISTED_PARTS).then(Box::<BoxTree>::default);
        if let Some(tree) = &mut tree {
            (0..).zip(&parts).for_each(|(key, part)| tree.insert(key, part.bounds()));
        }
        Ok(Self { shape, traits, layers, color, bounds, parts, tree })
    }
}

/// A view of a solid or a zone.
#[derive(Clone, Copy, Debug)]
pub struct Fixture<'a> {
    form: &'a Form,
    offset: DVec2,
    mover: Option<&'a Mover>,
}

impl<'a> Fixture<'a> {
    /// The centre of its bounds.
    pub fn position(&self) -> Vec2 {
        (self.form.bounds.centre() + self.offset).as_vec2()
    }

    /// How far it moved in the last tick.
    pub fn last_move(&self) -> Vec2 {
        self.shift().as_vec2()
    }

    /// Where to draw it, given [`World::blend`](crate::World::blend).
    pub fn blended_position(&self, blend: f32) -> Vec2 {
        self.position() - self.last_move() * (1.0 - blend)
    }

    /// The least box that holds it.
    pub fn bounds(&self) -> Rect {
        self.form.bounds.moved(self.offset).to_rect()
    }

    /// Its shape, where it is now.
    pub fn shape(&self) -> Shape {
        self.form.shape.translated(self.offset.as_vec2())
    }

    /// How it is driven.
    pub fn motion(&self) -> &'a Motion {
        self.mover.map_or(&Motion::Still, |mover| &mover.motion)
    }

    /// A solid's friction, bounce and conveyor speed.
    pub fn surface(&self) -> Surface {
        self.form.traits.surface
    }

    /// A zone's tag.
    pub fn tag(&self) -> i64 {
        self.form.traits.tag
    }

    /// Whether it has ever been given a motion.
    pub(crate) fn can_move(&self) -> bool {
        self.mover.is_some()
    }

    pub(crate) fn shift(&self) -> DVec2 {
        self.mover.map_or(DVec2::ZERO, |mover| mover.shift)
    }

    pub(crate) fn traits(&self) -> &'a Traits {
        &self.form.traits
    }

    #[inline(always)]
    pub(crate) fn visit(
        &self,
        collider: Collider,
        corridor: &mut Corridor,
        visit: &mut dyn FnMut(&Piece<'a>, &mut Corridor),
    ) {
        let (form, origin, shift) = (self.form, self.offset, self.shift());
        let piece = |convex| Piece { convex, origin, collider, traits: &form.traits, shift };
        match &form.tree {
            None => form.parts.iter().for_each(|convex| visit(&piece(convex), corridor)),
            Some(tree) => tree.visit(&mut corridor.moved(-origin), &mut |key, local| {
                visit(&piece(&form.parts[key as usize]), corridor);
                local.shorten(corridor.limit);
            }),
        }
    }
}

impl<I> Default for Fixtures<I> {
    fn default() -> Self {
        let (handles, shelf, movers, moving_tree) = Default::default();
        Self { handles, shelf, movers, moving_tree }
    }
}

impl Fixtures<SolidId> {
    pub fn add(&mut self, def: SolidDef, maker: Maker) -> Result<SolidId> {
        let check = Check(SolidId::NAME);
        def.surface.validate(check)?;
        def.motion.validate(check)?;
        let role = if def.one_way { Role::OneWay } else { Role::Solid };
        let usual = if def.motion == Motion::Still { role.color() } else { Color::MOVING };
        let traits = Traits { role, surface: def.surface, ..Traits::PLAIN };
        let form = Form::new(def.shape, traits, def.layers, def.color.unwrap_or(usual), check)?;
        let id = self.insert(form, maker);
        self.set_motion(id, def.motion).map(|()| id)
    }

    pub fn set_surface(&mut self, id: SolidId, surface: Surface) -> Result<()> {
        let index = self.handles.index(id)?;
        surface.validate(Check(SolidId::NAME))?;
        let entry = &mut Arc::make_mut(&mut self.shelf).entries[index];
        Arc::make_mut(&mut entry.form).traits.surface = surface;
        Ok(())
    }
}

impl Fixtures<ZoneId> {
    pub fn add(&mut self, def: ZoneDef, maker: Maker) -> Result<ZoneId> {
        let role = if def.ladder { Role::Ladder } else { Role::Zone };
        let (traits, color) = (Traits { role, tag: def.tag, ..Traits::PLAIN }, role.color());
        let check = Check(ZoneId::NAME);
        let form = Form::new(def.shape, traits, def.layers, def.color.unwrap_or(color), check)?;
        Ok(self.insert(form, maker))
    }
}

impl<I: Id> Fixtures<I> {
    pub fn revive(&mut self) -> Result<()> {
        let agree = |holds| saving::ensure("solids and zones", holds);
        let (ids, shelf) = (self.handles.ids(), Arc::make_mut(&mut self.shelf));
        agree(ids.len() == shelf.entries.len())?;
        let mut movers = 0;
        for (index, id) in ids.iter().enumerate() {
            let Entry { ref form, place } = shelf.entries[index];
            shelf.role_counts[form.traits.role as usize] += 1;
            match place {
                Place::Still { offset } => {
                    shelf.still_tree.insert(id.slot(), form.bounds.moved(offset))
                }
                Place::Moving { mover } => {
                    agree(self.movers.get(mover as usize).is_some_and(|it| it.slot == id.slot()))?;
                    let Mover { offset, shift, ref motion, .. } = self.movers[mover as usize];
                    motion.validate(saving::CHECK)?;
                    self.moving_tree.insert(id.slot(), form.bounds.moved(offset).swept(-shift));
                    movers += 1;
                }
            }
        }
        agree(movers == self.movers.len())
    }

    fn insert(&mut self, form: Form, maker: Maker) -> I {
        let id = self.handles.insert(maker);
        let shelf = Arc::make_mut(&mut self.shelf);
        shelf.still_tree.insert(id.slot(), form.bounds);
        shelf.role_counts[form.traits.role as usize] += 1;
        shelf
            .entries
            .push(Entry { form: form.into(), place: Place::Still { offset: DVec2::ZERO } });
        id
    }

    /// Gives the area that it covered.
    pub fn remove(&mut self, id: I) -> Result<Bounds> {
        let covered = self.get(id).map(|fixture| fixture.form.bounds.moved(fixture.offset))?;
        let index = self.handles.remove(id)?;
        let shelf = Arc::make_mut(&mut self.shelf);
        let entry = shelf.entries.swap_remove(index);
        shelf.role_counts[entry.form.traits.role as usize] -= 1;
        shelf.still_tree.remove(id.slot());
        self.moving_tree.remove(id.slot());
        if let Place::Moving { mover } = entry.place {
            self.movers.swap_remove(mover as usize);
            if let Some(moved) = self.movers.get(mover as usize) {
                shelf.entries[self.handles.index_of_slot(moved.slot)].place = entry.place;
            }
        }
        Ok(covered)
    }

    pub fn set_motion(&mut self, id: I, motion: Motion) -> Result<()> {
        let index = self.handles.index(id)?;
        motion.validate(Check(I::NAME))?;
        let progress = Progress::default();
        match self.shelf.entries[index].place {
            Place::Moving { mover } => {
                let mover = &mut self.movers[mover as usize];
                if *mover.motion != motion {
                    *Arc::make_mut(&mut mover.motion) = motion;
                    mover.progress = progress;
                }
            }
            Place::Still { .. } if motion == Motion::Still => {}
            Place::Still { offset } => {
                let shelf = Arc::make_mut(&mut self.shelf);
                let (entry, slot) = (&mut shelf.entries[index], id.slot());
                entry.place = Place::Moving { mover: self.movers.len() as u32 };
                shelf.still_tree.remove(slot);
                self.moving_tree.insert(slot, entry.form.bounds.moved(offset));
                let motion = motion.into();
                self.movers.push(Mover { slot, offset, shift: DVec2::ZERO, motion, progress });
            }
        }
        Ok(())
    }

    pub fn teleport(&mut self, id: I, position: Vec2) -> Result<()> {
        let index = self.handles.index(id)?;
        Check(I::NAME).vector("position", position)?;
        let Entry { ref form, place } = self.shelf.entries[index];
        let offset = position.as_dvec2() - form.bounds.centre();
        let bounds = form.bounds.moved(offset);
        if let Place::Moving { mover } = place {
            let mover = &mut self.movers[mover as usize];
            (mover.offset, mover.shift) = (offset, DVec2::ZERO);
            self.moving_tree.insert(id.slot(), bounds);
        } else {
            let shelf = Arc::make_mut(&mut self.shelf);
            shelf.entries[index].place = Place::Still { offset };
            shelf.still_tree.insert(id.slot(), bounds);
        }
        Ok(())
    }

    /// Moves all that moves by one tick, and says whether anything did.
    pub fn advance(&mut self, seconds: f64) -> bool {
        let mut any_moved = false;
        for mover in &mut self.movers {
            let bounds = self.shelf.entries[self.handles.index_of_slot(mover.slot)].form.bounds;
            let from = bounds.centre() + mover.offset;
            mover.shift = mover.motion.advance(from, seconds, &mut mover.progress) - from;
            let swept = bounds.moved(mover.offset).swept(mover.shift);
            self.moving_tree.follow(mover.slot, swept, mover.shift);
            mover.offset += mover.shift;
            any_moved |= mover.shift != DVec2::ZERO;
        }
        any_moved
    }

    pub fn ids(&self) -> &[I] {
        self.handles.ids()
    }

    #[inline]
    pub fn get(&self, id: I) -> Result<Fixture<'_>> {
        self.handles.index(id).map(|index| self.view(index))
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Fixture<'_>> {
        (0..self.ids().len()).map(|index| self.view(index))
    }

    #[inline]
    fn view(&self, index: usize) -> Fixture<'_> {
        let Entry { form, place } = &self.shelf.entries[index];
        match *place {
            Place::Still { offset } => Fixture { form, offset, mover: None },
            Place::Moving { mover } => {
                let mover = &self.movers[mover as usize];
                Fixture { form, offset: mover.offset, mover: Some(mover) }
            }
        }
    }

    #[inline]
    pub fn has_role(&self, role: Role) -> bool {
        self.shelf.role_counts[role as usize] > 0
    }

    #[inline]
    pub fn has_movers(&self) -> bool {
        !self.movers.is_empty()
    }

    /// A box that holds all that can move, wherever it was in the last tick.
    pub fn mover_bounds(&self) -> Bounds {
        self.moving_tree.bounds()
    }

    /// Whether anything moved near `bounds` in the last tick.
    #[inline]
    pub fn any_moved_near(&self, bounds: &Bounds) -> bool {
        let mut near = false;
        self.each_mover(&mut Corridor::still(*bounds), |_, fixture, _| {
            let passed = fixture.form.bounds.moved(fixture.offset).swept(-fixture.shift());
            near |= fixture.shift() != DVec2::ZERO && passed.meets(bounds);
        });
        near
    }

    /// Exact, so that how the trees were built cannot decide which code a body is moved by.
    #[inline]
    pub fn any_near(&self, bounds: &Bounds) -> bool {
        self.shelf.still_tree.any_near(bounds) || (self.has_movers() && self.any_mover_near(bounds))
    }

    #[inline(never)]
    pub fn any_mover_near(&self, bounds: &Bounds) -> bool {
        let mut near = false;
        self.each_mover(&mut Corridor::still(*bounds), |_, fixture, _| {
            near |= fixture.form.bounds.moved(fixture.offset).meets(bounds);
        });
        near
    }

    /// Visits what can move and may have been in the corridor at some time in the last tick.
    #[inline]
    pub fn each_mover<'a>(
        &'a self,
        corridor: &mut Corridor,
        visit: impl FnMut(I, Fixture<'a>, &mut Corridor),
    ) {
        self.each_in(&self.moving_tree, corridor, visit);
    }

    #[inline]
    fn each_in<'a>(
        &'a self,
        tree: &BoxTree,
        corridor: &mut Corridor,
        mut visit: impl FnMut(I, Fixture<'a>, &mut Corridor),
    ) {
        tree.visit(corridor, &mut |slot, corridor| {
            let index = self.handles.index_of_slot(slot);
            visit(self.ids()[index], self.view(index), corridor);
        });
    }

    #[inline]
    pub fn visit<'a>(
        &'a self,
        corridor: &mut Corridor,
        mask: u32,
        roles: Roles,
        name: impl Fn(I) -> Collider,
        visit: &mut dyn FnMut(&Piece<'a>, &mut Corridor),
    ) {
        for tree in [&self.shelf.still_tree, &self.moving_tree] {
            self.each_in(tree, corridor, |id, fixture, corridor| {
                if fixture.answers(mask, roles) {
                    fixture.visit(name(id), corridor, visit);
                }
            });
        }
    }

    pub fn draw(&self, layer: &mut DrawLayer, view: &Bounds, blend: f32) {
        for fixture in self.all() {
            let offset = fixture.offset - fixture.shift() * f64::from(1.0 - blend);
            let Form { shape, color, bounds, traits, .. } = fixture.form;
            if bounds.moved(offset).meets(view) {
                traits.role.draw(layer, shape, offset.as_vec2(), *color);
            }
        }
    }
}

impl Fixture<'_> {
    #[inline]
    pub(crate) fn answers(&self, mask: u32, roles: Roles) -> bool {
        self.form.layers & mask != 0 && roles.has(self.form.traits.role)
    }
}
