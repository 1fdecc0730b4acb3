//! `run --save` and `run --load`.

use crate::Folder;
use ressort_scene::Scene;

#[test]
fn a_state_saved_by_one_process_goes_on_in_others_with_the_same_hashes_and_events() {
    for name in ["showcase", "dungeon", "slingshot"] {
        let folder = Folder::with(&[]);
        folder.ressort(&format!("run {name} --steps 100 --save state"));
        let report = folder.json(&format!("{name} --load state --steps 700"));

        let [mut unbroken, mut loaded] = [name; 2].map(|name| Scene::built_in(name).unwrap());
        (0..100).for_each(|_| unbroken.step());
        loaded.load_state(&std::fs::read(folder.path("state")).unwrap()).unwrap();
        for _ in 100..700 {
            unbroken.step();
            loaded.step();
            assert_eq!(loaded.world().events(), unbroken.world().events(), "{name}");
        }
        assert_eq!(loaded.state_hash(), unbroken.state_hash());
        assert_eq!(report["steps"], 700);
        assert_eq!(report["hash"], format!("{:016x}", unbroken.state_hash()));
    }
}

#[test]
fn the_hashes_of_the_parts_say_where_two_runs_differ() {
    let folder =
        Folder::with(&[("left.csv", "step,move_x\n1,-1"), ("right.csv", "step,move_x\n1,1")]);
    let [left, right] = ["left", "right"].map(|way| {
        folder.json(&format!("platformer --steps 9 --inputs {way}.csv"))["part_hashes"].take()
    });
    let parts = left.as_object().unwrap().keys();
    assert_eq!(parts.filter(|&part| left[part] != right[part]).collect::<Vec<_>>(), ["characters"]);
}

#[test]
fn a_state_that_cannot_be_used_is_refused_and_kept() {
    let folder = Folder::with(&[("text", "no state")]);
    folder.ressort("run platformer --steps 50 --save state");
    let state = std::fs::read(folder.path("state")).unwrap();
    std::fs::write(folder.path("cut"), &state[..state.len() - 1]).unwrap();
    for (arguments, message) in [
        ("platformer --load nowhere", "nowhere: cannot read it"),
        ("platformer --load text --save state", "text: "),
        ("platformer --load cut --save state", "cut: "),
        ("parkour --load state --save state", "state: "),
        ("platformer --load state --steps 49", "state: it was saved at step 50"),
        ("platformer --load state --trace state", "it is an input of this run"),
        ("platformer --save state --trace ./state", "name the same file"),
    ] {
        let output = folder.command(&format!("run {arguments}")).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains(message), "{arguments}: {said}");
    }
    assert_eq!(std::fs::read(folder.path("state")).unwrap(), state);
}

#[test]
fn a_replay_that_ends_on_another_hash_than_its_recording_gets_a_warning() {
    let mut scene = Scene::built_in("platformer").unwrap();
    scene.start_recording();
    (0..30).for_each(|_| scene.step());
    let folder = Folder::with(&[("played.csv", &scene.recording().unwrap().to_csv())]);
    folder.ressort("run platformer --inputs played.csv");
    let changed = folder.command("run platformer --inputs played.csv --particles 9").output();
    let said = String::from_utf8(changed.unwrap().stderr).unwrap();
    assert!(said.contains("does not end as the recording did"), "{said}");
}
