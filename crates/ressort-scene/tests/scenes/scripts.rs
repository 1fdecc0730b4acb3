//! An input script means the same however it was typed or saved, or is refused with its line.

use ressort::Input;
use ressort_scene::InputScript;

fn script(text: &str) -> InputScript {
    InputScript::from_bytes("walk.csv", text.as_bytes()).unwrap()
}

#[test]
fn a_row_holds_until_the_next() {
    let script = script("step,move_x,move_y,jump,dash\n3,1,0,0,0\n10,-0.5,1,1,1\n");
    let last = Input { x: -0.5, y: 1.0, jump: true, dash: true };
    let walk = Input { x: 1.0, ..Input::default() };
    assert_eq!(
        [2, 3, 9, 10, 999].map(|at| script.at(at)),
        [Input::default(), walk, walk, last, last]
    );
    assert_eq!(script.last_step(), 10);
}

#[test]
fn every_usual_form_gives_the_same_script() {
    let clean = script("step,move_x,jump\n1,0.5,0\n20,-1,1\n");
    for text in [
        "\u{feff}step,move_x,jump\r\n1,0.5,0\r\n20,-1,1",
        "step,move_x,jump\r1,0.5,0\r20,-1,1\r",
        "sep=;\nstep;move_x;jump\n1;0,5;0\n20;−1;1\n;;\n",
        "My walk, step by step\n\nStep\tMove X\tJump\n1\t.5\tFALSE\n20\t-1\tTRUE\n",
        "\"step\",\"move_x\",\"jump\"\n\"1\",\"0,5\",\"no\"\n\"20\",\"-1\",\"yes\"\n",
        "# by hand\nstep, move_x, jump, note\n0, +0.5\n\n  # now back\n20, -1, x, left, and up\n",
        ",jump,step,move_x\n0,1.0,20.0,-1.0\n1,0.0,1.0,5e-1\n",
        "step,move_x,jump,x,y,time,Remarks\n1,0.5,0,1,1,0.1,\n20,-1,1,0,0,3.3,\"far,\nfar\"\n",
    ] {
        assert_eq!(script(text), clean, "{text:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, message) in [
        ("", "line 1: an input script needs a header"),
        ("1,1,0\n2,1,0", "line 1: an input script needs a header"),
        ("title\nstep,move_x,jmup\n1,1,0\n2,1,1", "line 2: unknown column \"jmup\""),
        ("step,x,jump\n1,1,0", "line 1: unknown column \"x\""),
        ("step,jump,Jump\n", "line 1: the column \"Jump\" stands twice"),
        ("step,move_x\n\n# a\n\n1,2", "line 5: move_x must be a number from -1 to 1, not \"2\""),
        ("step,move_x\r\n1,0\r\n2,NaN", "line 3: move_x must be"),
        ("step,move_x\n1,0,5", "line 2: \"5\" is past the header's 2 columns"),
        ("step;jump\n1.000;1", "line 2: step must be a whole number"),
        ("step,jump\n-1,1", "line 2: step must be"),
        ("step,jump\n,1", "line 2: step must be"),
        ("step,jump\n100000001,1", "line 2: step must be a whole number from 1 to 100000000"),
        ("step,jump\n1,maybe", "line 2: jump must be 1 or 0"),
        ("step,jump\n5,1\n5,0", "line 3: step 5 has two rows"),
        ("step,jump\n0,1\n1,0", "line 3: step 1 has two rows that differ; steps count from 1"),
    ] {
        let error = InputScript::from_bytes("walk.csv", text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("walk.csv: {message}")), "{text:?}: {error}");
    }
}

#[test]
fn a_script_past_a_limit_is_refused() {
    let (wide, long) = ("step".to_owned() + &",".repeat(256), "1,".repeat(40_000));
    for (text, expected) in [
        (wide, "line 1: the header is past the limit"),
        (format!("step,note\n\n{long}"), "line 3: it is past the limit of 65536 bytes"),
    ] {
        let error = InputScript::from_bytes("a.csv", text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_mark_that_may_set_off_thousands_is_judged_by_the_other_cells() {
    for (text, expected) in [
        ("step,pointer_x\n1,1.125", Some(1.125)),
        ("step;pointer_x\n1;1,125", Some(1.125)),
        ("step;pointer_x\n1;1.125\n2;0.5", Some(1.125)),
        ("step,pointer_x\n1,\"1,125\"", None),
        ("step;pointer_x\n1;1.125\n2;0,5", None),
        ("step|pointer_x\n1|1.125\n2|0,5", None),
    ] {
        let read = InputScript::from_bytes("a.csv", text.as_bytes());
        assert_eq!(read.as_ref().ok().map(|it| it.controls_at(1).pointer.x), expected, "{text}");
        assert!(read.err().is_none_or(|it| it.place == "line 2" && it.cause.contains("thousands")));
    }
}

#[test]
fn a_quote_that_takes_in_rows_is_refused() {
    for rows in ["1,1,\"go right\n60,0,stop", "1,1,\"go right\n30,0,\"wait\n60,1,"] {
        let text = format!("step,move_x,note\n{rows}");
        let error = InputScript::from_bytes("walk.csv", text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("line 2: a quote is not closed"), "{error}");
    }
    assert_eq!(script("step,move_x,note\n1,1,\"go,\nand, go\"\n60,0,").last_step(), 60);
}
