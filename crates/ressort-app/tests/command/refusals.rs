//! Bad input gets one line and a failing exit, and leaves every file as it was.

use crate::Folder;

#[test]
fn bad_input_gets_one_line_and_writes_nothing() {
    let files = [
        ("typo.toml", "format = 1\n[world]\ngravty = [0, 9]"),
        ("empty.toml", "format = 1"),
        ("walk.csv", "step,jump\n1,1"),
        ("bad.csv", "step,jump\n1,often"),
        ("cut.tmx", "<map"),
        ("old.png", "an earlier picture"),
    ];
    let folder = Folder::with(&files);
    for (arguments, message) in [
        ("run nowhere", "nowhere: no file has this name, and the built-in scenes are "),
        ("run nowhere.toml", "nowhere.toml: cannot read it"),
        ("run cut.tmx", "cut.tmx: "),
        ("render typo.toml -o old.png", "typo.toml: line 3: world: unknown key `gravty`"),
        ("run platformer --inputs bad.csv", "bad.csv: line 2: jump must be 1 or 0"),
        ("run bounce --inputs walk.csv", "bounce: --inputs needs a player"),
        ("run empty.toml --trace new.csv", "empty.toml: --trace needs a player or an object"),
        ("run platformer --inputs walk.csv --trace ./walk.csv", "it is an input of this run"),
        ("run platformer --trace .", ".: cannot write it: it is a folder"),
        ("run bounce --particles 1000000000", "bounce: --particles: spray: count"),
        ("run bounce --threads 0", "threads must be from 1 to 256"),
        ("run bounce --steps -1", "invalid value '-1' for '--steps <N>'"),
        ("run bounce --jsn", "a similar argument exists: '--json'"),
        ("run", "<SOURCE>"),
        ("render bounce -o new.jpg", "new.jpg: the name of a picture must end in .png or .gif"),
        ("render bounce -o no/new.png", "no/new.png: cannot write it"),
        ("render bounce -o new.png --size 9000x9000", "each from 1 to 8192"),
        ("render bounce -o new.gif --size 5000x9", "past the limit of 4096 a side"),
        ("render bounce -o new.gif --steps 99999", "new.gif: a GIF is limited to 10000 frames"),
    ] {
        let output = folder.command(arguments).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(),
            "{arguments}"
        );
        assert!(said.lines().count() == 1 && said.contains(message), "{arguments}: {said}");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), files.len());
    assert!(files.iter().all(|(name, text)| folder.read(name) == *text));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_keeps_the_earlier_file() {
    let folder = Folder::with(&[("trace.csv", "earlier")]);
    let capped = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run parkour --trace trace.csv";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", capped, env!("CARGO_BIN_EXE_ressort")]).current_dir(folder.path(""));
    let said = String::from_utf8(shell.output().unwrap().stderr).unwrap();
    assert!(said.starts_with("ressort: trace.csv: cannot write it"), "{said}");
    assert_eq!(folder.read("trace.csv"), "earlier");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_levels_picture_and_a_read_only_file_are_not_written_over() {
    let level = include_str!("../../../../python/ressort/examples/hills.tmx");
    let folder = Folder::with(&[("hills.tmx", level), ("hills.png", "art"), ("kept.png", "art")]);
    let mut permissions = folder.path("kept.png").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("kept.png"), permissions).unwrap();
    for (name, cause) in [("hills.png", "a picture of its level"), ("kept.png", "read-only")] {
        let output = folder.command(&format!("render hills.tmx -o {name}")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert_eq!(folder.read(name), "art");
    }
}
