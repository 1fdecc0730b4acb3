//! Bad input is refused by object and field, and changes nothing.

use crate::support::*;

#[test]
fn bad_links_and_bodies_are_named_and_change_nothing() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let [a, b] = [0.0, 9.0].map(|x| world.add_particle(ParticleDef::at((x, 0.0))).unwrap());
    let link = world.add_spring(a, b, 1.0).unwrap();
    let rope = world.add_rope(a, (50.0, 0.0), RopeDef::default()).unwrap();
    let bow = Shape::polygon([(0.0, 0.0), (9.0, 9.0), (9.0, 0.0), (0.0, 9.0)]);
    let (matter, nan) = (Matter { mass: 0.0, ..Matter::default() }, Vec2::NAN);
    let hash = world.state_hash();
    let refusals = [
        (world.add_spring(a, a, 1.0).err(), "link: b"),
        (world.add_spring(a, b, f32::NAN).err(), "link: stiffness"),
        (world.add_spring(a, nan, 1.0).err(), "link: b"),
        (world.add_spring((0.0, 0.0), (1.0, 0.0), 1.0).err(), "link: a"),
        (
            world.add_link(a, (0.0, 0.0), LinkDef { solid: true, ..LinkDef::default() }).err(),
            "link: solid",
        ),
        (
            world.redefine_link(link, LinkDef { length: Some(-1.0), ..LinkDef::default() }).err(),
            "link: length",
        ),
        (world.drag(link, (0.0, 0.0)).err(), "link: anchor"),
        (world.add_bend_limit([a, b, a], 200.0).err(), "link: degrees"),
        (
            world.add_rope(a, b, RopeDef { links: u32::MAX, ..RopeDef::default() }).err(),
            "rope: links",
        ),
        (
            world.add_bridge(a, b, RopeDef { length: Some(1.0), ..RopeDef::default() }).err(),
            "bridge: length",
        ),
        (
            world.add_cloth(ClothDef { points: UVec2::MAX, ..ClothDef::default() }).err(),
            "cloth: points",
        ),
        (world.add_lattice(LatticeDef { matter, ..LatticeDef::default() }).err(), "lattice: mass"),
        (world.add_blob(BlobDef { position: nan, ..BlobDef::default() }).err(), "blob: position"),
        (world.add_blob(BlobDef { radius: -1.0, ..BlobDef::default() }).err(), "blob: radius"),
        (world.add_shaped(bow).err(), "shaped body: points"),
        (world.set_stiffness(rope, -1.0).err(), "soft body: stiffness"),
        (world.set_blob_input(rope, BlobInput::default()).err(), "soft body: kind"),
        (world.cut(nan, (0.0, 0.0)).err(), "cut: from"),
        (world.grab(nan, 1.0).err(), "grab: point"),
    ];
    for (error, start) in refusals {
        assert!(
            error.as_ref().is_some_and(|it| it.to_string().starts_with(start)),
            "{start}: {error:?}"
        );
    }
    assert_eq!(world.state_hash(), hash);
    let mut other = World::new(WorldDef::default()).unwrap();
    assert!(matches!(other.add_spring(a, (0.0, 0.0), 1.0), Err(Error::Foreign { .. })));
    assert!(matches!(other.soft_body(rope), Err(Error::Foreign { .. })));
    world.remove(b).unwrap();
    assert!(matches!(world.link(link), Err(Error::Removed { .. })));
}
