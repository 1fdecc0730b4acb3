//! Sleep. What is linked or near is one island, which sleeps and wakes as a whole.
//!
//! Islands are not kept. They are found when something awake is by something asleep, and when
//! enough has been still for long enough.

use super::Tick;
use super::division::Directory;
use super::members::{ASLEEP, LINKED, Member, SUPPORTED, VISITOR};
use super::patch::Patch;
use crate::lists::{refill, replace};
use crate::particle::Particles;

/// The seconds for which all of an island must be still.
pub const PATIENCE: f32 = 0.5;

const RESTLESS: u8 = 1;
const HELD: u8 = 2;

/// Sets of numbers that can be joined. The root of each is its least.
#[derive(Default)]
pub struct Forest(Vec<u32>);

impl Forest {
    pub fn clear(&mut self, count: usize) {
        replace(&mut self.0, 0..count as u32);
    }

    #[inline]
    pub fn root(&mut self, mut at: u32) -> usize {
        while self.0[at as usize] != at {
            let above = self.0[self.0[at as usize] as usize];
            (self.0[at as usize], at) = (above, above);
        }
        at as usize
    }

    #[inline]
    pub fn join(&mut self, [a, b]: [u32; 2]) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}

#[derive(Default)]
pub struct Islands {
    /// Of the particles' indices, and after those the visitors'.
    forest: Forest,
    particles: u32,
    /// At each root.
    marks: Vec<u8>,
}

impl Patch {
    /// Every two members that are near each other.
    fn neighbours(&self) -> impl Iterator<Item = [&Member; 2]> {
        let pairs = self.kept.members().chain(self.near.pairs(&self.members.edges));
        pairs.map(|pair| pair.map(|number| self.members.get(number)))
    }

    /// Whether something awake is linked to something asleep, or is near it.
    pub fn is_stirred(&self, tick: &Tick) -> bool {
        let (store, members) = (tick.store, &self.members);
        let differ = |[a, b]: [&Member; 2]| a.is(ASLEEP) != b.is(ASLEEP);
        let pulls = |member: &Member| {
            let links = store.links.links_of(member.slot(tick));
            let mut ends =
                links.flat_map(|it| [Some(tick.number(it.ends[0])), members.far(tick, it).number]);
            ends.any(|end| end.is_some_and(|end| differ([member, members.get(end)])))
        };
        let linked = || members.all.iter().filter(|it| it.is(LINKED) && members.sources.is_empty());
        self.survey.any_awake
            && self.survey.any_asleep
            && (self.neighbours().any(differ)
                || linked().filter(|it| it.is(ASLEEP)).any(pulls)
                || self.pulls_on_sleeper(tick))
    }

    /// Whether an awake particle is tied to a visitor that is still.
    fn pulls_on_sleeper(&self, tick: &Tick) -> bool {
        let links = self.members.specials.iter().map(|&link| tick.store.links.get(link));
        let mut ends = links
            .filter_map(|it| Some([tick.number(it.ends[0]), self.members.far(tick, it).number?]));
        ends.any(|[a, b]| !self.members.get(a).is(ASLEEP) && self.members.get(b).is(ASLEEP))
    }
}

impl Islands {
    #[inline]
    fn number(&self, member: &Member) -> u32 {
        member.index + if member.is(VISITOR) { self.particles } else { 0 }
    }

    #[inline]
    fn root(&mut self, member: &Member) -> usize {
        self.forest.root(self.number(member))
    }

    /// Numbers from 1 the islands that the solver moves, for `of`. Gives the first number not used.
    pub fn count_off(&mut self, tick: &Tick, patches: &[Patch]) -> usize {
        self.find(tick.store, tick.directory, patches, |member| member.works().into());
        let (labels, mut count) = (&mut self.forest.0, 0);
        for (at, &mark) in self.marks.iter().enumerate() {
            let (above, moves) = (labels[at] as usize, u32::from(mark));
            count += moves;
            labels[at] = if above == at { count * moves } else { labels[above] };
        }
        count as usize + 1
    }

    #[inline]
    pub fn of(&self, member: &Member) -> usize {
        self.forest.0[self.number(member) as usize] as usize
    }

    fn find(
        &mut self,
        store: &Particles,
        directory: &Directory,
        patches: &[Patch],
        mark: impl Fn(&Member) -> u8,
    ) {
        self.join_all(store, directory, patches);
        for member in patches[1..].iter().flat_map(|patch| &patch.members.all[1..]) {
            let root = self.root(member);
            self.marks[root] |= mark(member);
        }
    }

    fn join_all(&mut self, store: &Particles, directory: &Directory, patches: &[Patch]) {
        let count = store.ids().len() + directory.visitors.len();
        self.particles = store.ids().len() as u32;
        self.forest.clear(count);
        refill(&mut self.marks, count, 0);
        for link in store.links.all() {
            if let Some(far) = directory.far(store, link) {
                let far = self.number(patches[far.home as usize].members.get(far.number));
                self.forest.join([store.handles.index_of_slot(link.ends[0]) as u32, far]);
            }
        }
        for patch in patches {
            patch.neighbours().for_each(|pair| self.forest.join(pair.map(|it| self.number(it))));
        }
    }

    /// Wakes every island of which some part is awake.
    pub fn wake(&mut self, tick: &Tick, patches: &mut [Patch]) {
        let mark = |member: &Member| if member.is(ASLEEP) { 0 } else { RESTLESS };
        self.find(tick.store, tick.directory, patches, mark);
        for member in patches[1..].iter_mut().flat_map(|patch| &mut patch.members.all[1..]) {
            let root = self.root(member);
            member.set(ASLEEP, self.marks[root] != RESTLESS);
        }
    }

    /// Puts to sleep the islands that are held up, and have been still for this many ticks.
    pub fn lull(
        &mut self,
        store: &mut Particles,
        directory: &Directory,
        patches: &[Patch],
        ticks: u16,
    ) {
        self.find(store, directory, patches, |member| {
            let still = match member.is(VISITOR) {
                true => directory.visitors[member.index as usize].still,
                false => store.memory.traces[member.index as usize].calm >= ticks,
            };
            (if still { 0 } else { RESTLESS }) | if member.is(SUPPORTED) { HELD } else { 0 }
        });
        for patch in &patches[1..] {
            for member in
                patch.members.all[..patch.members.particles].iter().filter(|it| it.works())
            {
                let root = self.root(member);
                if self.marks[root] == HELD {
                    store.memory.traces[member.index as usize].calm = 0;
                    store.lay_to_rest(member.index as usize);
                }
            }
        }
    }
}
