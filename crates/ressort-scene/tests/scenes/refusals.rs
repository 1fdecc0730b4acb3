//! A scene that cannot be run is refused in one line that names the file, the line and the cause.

use crate::support::read_among;
use ressort_scene::Scene;

#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let files = [("bad.csv", "step,jump\n1,0\n2,9"), ("bad.txt", "#\t#")];
    let error = read_among(text, &files).map(drop).unwrap_err().to_string();
    assert!(error.contains(message) && !error.contains('\n'), "{text:?}: {error}");
}

#[track_caller]
fn assert_all_refused(cases: &[(&str, &str)]) {
    for (body, message) in cases {
        assert_refused(&format!("format = 1\n{body}"), &format!("test.toml: {message}"));
    }
}

#[test]
fn a_missing_or_newer_format_comes_before_any_other_fault() {
    assert_refused("[world]", "line 1: a scene file must begin with `format = 1`");
    assert_refused("format = 0", "line 1: a scene file must begin with `format = 1`");
    assert_refused("a = 1\nformat = 2\n[[blob]]", "line 2: format 2 needs a newer ressort");
}

#[test]
fn unknown_keys_are_refused_in_every_section() {
    assert_all_refused(&[
        ("[wrold]", "line 2: unknown key `wrold`, expected one of `format`"),
        ("[world]\ngravty = [0, 1]", "line 3: world: unknown key `gravty`"),
        ("[[solid]]\nsurface = { grip = 1 }", "line 3: surface: unknown key `grip`"),
        ("[[tiles]]\npicture = '#'\nsize = 2", "line 4: unknown key `size`"),
        ("[[tiles]]\nlegend.a.colour = 1", "line 3: a: unknown key `colour`"),
        ("[[spray]]\ncount = 1\nbouncy = 1", "line 4: spray: unknown key `bouncy`"),
        ("[level]\nfile = 'a'\nsolids = 1", "line 4: level: unknown key `solids`"),
        ("[camera]\nzoom = 2", "line 3: camera: unknown key `zoom`"),
        ("[grid]\nrooms = 2", "line 3: unknown key `rooms`"),
        ("[room]\nbounds = [0, 0, 1, 1]\nz = 2", "line 4: unknown key `z`"),
        ("[inputs]\npath = 'a'", "line 3: unknown key `path`"),
    ]);
}

#[test]
fn a_bad_value_is_named_on_its_line() {
    assert_all_refused(&[
        ("steps = 1,5", "line 2: "),
        (
            "[world]\nrate = 'fast'",
            "line 3: rate: invalid type: string \"fast\", expected a number",
        ),
        ("[world]\n\nrate = 0", "line 4: world: rate must be"),
        ("[world]\ngravity = [0, 9,81]", "line 3: gravity: expected only 2 values"),
        (
            "[[solid]]\nshape.chain.points = [\n[0, 0],\n[1, 1, 1]]",
            "line 5: points: expected only 2",
        ),
        ("[[solid]]\none_way = true", "line 2: solid needs the key `shape`"),
        ("[[particle]]\nposition = [0, 0]\nmass = nan", "line 4: particle: mass must be"),
        ("[player]", "line 2: player needs the key `shape`"),
        ("[[spray]]\ncount = 1\nradius = -1", "line 4: spray: radius must be above zero"),
        ("[camera]\nhalf_life = -1", "line 3: camera: half_life must be"),
        ("[camera]\nfollow = [0, 9]", "line 3: camera: follow must have a size above zero"),
        (
            "[[particle]]\nname = 'player'\nposition = [0, 0]",
            "line 3: the name \"player\" is taken",
        ),
        (
            "[[tiles]]\npicture = '''\n\n  ##\n  #?\n'''",
            "line 6: '?' in column 4 is not in the legend",
        ),
        ("[[tiles]]\npicture = 'PP'", "line 3: 'P' in column 2 is a second start"),
        ("[inputs]\nscript = '''\nstep,jump\n1,2'''", "line 5: jump must be 1 or 0"),
        ("[grid]\n[[grid.room]]\npicture = '#'", "line 2: no [[grid.room]] has the start"),
        (
            "[grid]\nlegend.a.leads_to = '#'\nroom.picture = 'Pa##'",
            "line 3: leads_to: '#' must stand",
        ),
    ]);
}

#[test]
fn a_fault_in_another_file_is_named_there() {
    assert_refused("format = 1\n[inputs]\nfile = 'bad.csv'", "bad.csv: line 3: jump must be");
    assert_refused("format = 1\n[level]\nfile = 'bad.txt'", "bad.txt: line 1, column 2: a tab");
    assert_refused("format = 1\n[level]\nfile = 'no.tmx'", "test.toml: line 3: cannot read");
}

#[test]
fn what_is_past_a_limit_is_refused_before_it_is_built() {
    let tall = format!("[[tiles]]\npicture = '''{}{}#'''", "#".repeat(5000), "\n".repeat(5000));
    let rooms = format!("[grid]\n{}", "[[grid.room]]\n".repeat(1025));
    let symbols = ('一'..).take(257).map(|symbol| format!("'{symbol}' = {{}}\n"));
    let legend = format!("[tiles.legend]\n{}", symbols.collect::<String>());
    let one = "[[particle]]\nname = 'a'\nposition = [0, 0]\n";
    let trails = one.to_owned() + &"[[trail]]\nbody = 'a'\nseconds = 16000\n".repeat(2);
    let walled = format!("[tiles]\npicture = '''{}'''\n", ("#".repeat(300) + "\n").repeat(300));
    assert_all_refused(&[
        ("steps = 100_000_001", "line 2: steps is past the limit"),
        ("[[spray]]\ncount = 1_000_000_000", "line 3: spray: it is past the limit of 4000000"),
        ("[[spray]]\ncount = 3_000_000\n[[spray]]\ncount = 3_000_000", "line 5: spray: it is past"),
        (
            "[tiles]\npicture = '#'\n[spray]\ncount = 4_000_000",
            "line 4: spray: area has too little",
        ),
        (&tall, "line 3: tiles: it is past the limit"),
        (&rooms, "line 1027: room is past the limit of 1024"),
        (&legend, "line 2: the legend is past the limit of 256"),
        (&format!("a = {}", "[".repeat(100_000)), "line 2: "),
        (&"#".repeat(1 << 23), "it is past the limit of 8388608 bytes"),
        (
            "[emitter]\nrate = 5e5\n[spray]\ncount = 2_000_000",
            "line 5: spray: it is past the limit",
        ),
        (&"[[emitter]]\nrate = 5e5\n".repeat(2), "line 5: emitter: it is past the limit"),
        (&"[[galaxy]]\n".repeat(257), "line 258: galaxy is past the limit of 256"),
        (&"[[slider]]\n".repeat(65), "line 66: slider is past the limit of 64"),
        (&trails, "line 10: trail: it is past the limit"),
        (
            &format!("{one}[[lattice]]\npoints = [1024, 1024]"),
            "line 6: lattice takes the scene past",
        ),
        (&format!("{walled}[spray]\ncount = 1\nradius = 1e5"), "line 304: spray: area has"),
        (&format!("{walled}[flock]\ncount = 999\nsize = 1e5"), "line 305: the area has"),
    ]);
}

#[test]
fn no_cut_or_dropped_line_makes_a_scene_panic() {
    let texts =
        [include_str!("../../scenes/parkour.toml"), include_str!("../../scenes/dungeon.toml")];
    let mut refused = 0;
    for text in texts {
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let dropped = (0..lines.len()).map(|at| lines[..at].concat() + &lines[at + 1..].concat());
        let cut = (0..text.len()).step_by(13).map(|end| text[..end].to_owned());
        for damaged in dropped.chain(cut) {
            match read_among(&damaged, &[]) {
                Ok(mut scene) => scene.step(),
                Err(error) => refused += usize::from(error.place.starts_with("line ")),
            }
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn bytes_that_are_not_text_are_named() {
    let error =
        Scene::from_bytes("a.toml", b"format = 1\n# caf\xe9", |_| unreachable!()).unwrap_err();
    assert!(error.to_string().starts_with("a.toml: line 2: this is not UTF-8 text"));
}
