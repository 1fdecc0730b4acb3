//! `list`, `play` and `run`.

use crate::Folder;
use ressort_scene::Scene;
use serde_json::json;

const CAVE: (&str, &str) = ("cave.txt", "#......#\n#P.....#\n########\n");

#[test]
fn list_gives_a_line_for_each_scene_name_first() {
    let listed = Folder::with(&[]).ressort("list");
    let rows: Vec<_> = listed.lines().map(|line| line.split_once(' ').unwrap()).collect();
    assert!(rows.iter().map(|row| row.0).eq(Scene::built_in_names()));
    assert!(rows.iter().all(|row| row.1.ends_with('.')));
}

/// Other systems always have a display.
#[cfg(target_os = "linux")]
#[test]
fn play_and_no_command_say_how_to_get_a_picture_and_that_works() {
    let (folder, first) = (Folder::with(&[CAVE]), Scene::built_in_names().next().unwrap());
    for (arguments, source) in [("", first), ("play cave.txt", "cave.txt")] {
        let said = folder.ressort(arguments);
        let advice = format!("render {source} -o picture.png");
        assert!(said.contains("hash") && said.contains(&advice), "{said}");
        assert!(folder.ressort(&advice).starts_with("wrote picture.png"));
    }
}

#[test]
fn json_has_the_steps_and_the_hash_that_the_library_gives() {
    let mut scene = Scene::built_in("bounce").unwrap();
    (0..30).for_each(|_| scene.step());
    for threads in [1, 2, 7] {
        let report = Folder::with(&[]).json(&format!("bounce --steps 30 --threads {threads}"));
        assert_eq!((&report["steps"], &report["particles"]), (&json!(30), &json!(3001)));
        assert_eq!(report["hash"], format!("{:016x}", scene.state_hash()));
    }
}

#[test]
fn inputs_drive_a_level_and_set_the_length_of_the_run() {
    let folder =
        Folder::with(&[CAVE, ("walk.csv", "step;move_x;jump\r\n1;1;1\r\n9;1;0\r\n90;1;0")]);
    let report = folder.json("cave.txt --inputs walk.csv --particles 250");
    assert_eq!((&report["steps"], &report["particles"]), (&json!(90), &json!(250)));
    assert_eq!(report["player"]["position"], json!([106.0, 25.0]));
    assert_eq!(report["player"]["jumps"], 1);
    assert_eq!(folder.json("cave.txt --inputs walk.csv --steps 0")["steps"], 0);
}

#[test]
fn a_scene_finds_its_level_from_any_working_folder() {
    let folder = Folder::with(&[CAVE]);
    std::fs::create_dir(folder.path("scenes")).unwrap();
    std::fs::write(folder.path("scenes/a.toml"), "format = 1\nlevel.file = '../cave.txt'").unwrap();
    assert_eq!(folder.json("scenes/a.toml")["player"]["position"], json!([24.0, 25.0]));
}

#[test]
fn the_report_says_when_the_goal_was_reached() {
    let report = Folder::with(&[]).json("walls");
    assert!(report["player"]["touched"]["goal"].as_u64().is_some_and(|step| step > 100));
}

#[test]
fn a_trace_has_a_row_a_step_and_keeps_names_as_text() {
    let scene = "format = 1\nworld.rate = 2\n\
        [[particle]]\nname = '=1+1, \"so\";@a'\nposition = [0, 0.1]\nvelocity = [-4, 0]";
    let folder = Folder::with(&[("a.toml", scene)]);
    folder.ressort("run a.toml --steps 1 --trace trace.csv");
    assert_eq!(
        folder.read("trace.csv"),
        "step,time,name,x,y,vx,vy,on_floor\n\
         0,0.0,\"'=1+1, \"\"so\"\";'@a\",0.0,0.1,-4.0,0.0,0\n\
         1,0.5,\"'=1+1, \"\"so\"\";'@a\",-2.0,0.1,-4.0,0.0,0\n"
    );
}

const WALK: &str = "format = 1\nworld.rate = 10\n\
    [[group]]\nname = 'out'\nexits = [[4, -1, 1, 4]]\nremove_on_arrival = true\n\
    [[agent]]\nname = 'first'\npreset = 'pedestrian'\ngroup = 'out'\nposition = [2, 0]\n\
    [[agent]]\npreset = 'pedestrian'\ngroup = 'out'\nposition = [0, 2]\n\
    [[measure]]\nname = 'gate'\nline = [[3, -1], [3, 3]]\n\
    [[measure]]\nname = 'yard'\narea = [-1, -1, 4, 4]";

#[test]
fn a_trace_has_every_agent_once_and_as_text_is_what_pedpy_loads() {
    let folder = Folder::with(&[("a.toml", WALK)]);
    folder.ressort("run a.toml --steps 0 --trace trace.csv");
    assert!(
        folder.read("trace.csv").ends_with(
            "on_floor\n0,0.0,first,2.0,0.0,0.0,0.0,0\n0,0.0,agent 2,0.0,2.0,0.0,0.0,0\n"
        )
    );
    folder.ressort("run a.toml --trace trace.txt");
    let text = folder.read("trace.txt");
    assert!(text.starts_with("# framerate: 10\n# id frame x/m y/m\n1 0 2 0\n2 0 0 2\n1 1 "));
    assert!(
        text.lines().last().unwrap().starts_with("2 3"),
        "it keeps its number when the first has left"
    );
}

#[test]
fn the_report_has_the_arrivals_and_the_measures() {
    let folder = Folder::with(&[("a.toml", WALK)]);
    let report = folder.json("a.toml");
    assert_eq!(report["agents"], json!({ "count": 2, "arrived": 2, "stuck": 0, "unreachable": 0 }));
    let figure = |name: &str, key: &str| report["measures"][name][key].as_f64().unwrap();
    assert!((figure("gate", "flow") - 1.34 / 2.0).abs() < 0.05);
    assert!((figure("yard", "time_to_empty") - 2.4).abs() < 0.15);
    assert!(folder.ressort("run a.toml").contains("measure  gate: 2 crossed"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in ["", "list", "run platformer --json", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Folder::with(&[]).command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{arguments}");
    }
}
