//! CSV and ASCII files give the same level however they were saved.

use ressort_scene::level::Meaning::*;
use ressort_scene::level::{Format, LevelOptions, load_level_from_bytes};

use crate::support::*;

#[test]
fn a_matrix_reads_the_same_however_it_was_saved() {
    let clean = load("a.csv", "0,0,7\n0,0,0\n1,2,0\n");
    assert_eq!((clean.bounds, clean.solid_cells()), (rect(0, 0, 48, 48), 3));
    for saved in [
        "0;0;7\r\n0;0;0\r\n1;2;0",
        "0\t0\t7\r0\t0\t0\r1\t2\t0\r",
        "\u{feff}0,0,7,\n0,0,0,\n1,2,0\n",
        "\n\n0, 0, 7\n\n0, 0, 0\n  \n1, 2, 0\n\n",
        "0 0  7\n0 0 0 \n1 2 0\n",
        "-1,-1,7\n-1,-1,-1\n1,2,-1\n",
        ",,7\n,,\n1,2,\n",
        "\"0\",\"0\",\"7\"\n\"0\",\"0\",\"0\"\n\"1\",\"2\",\"0\"\n",
        "sep=;\n0,0;0,0;7,0\n0;0;0\n1.0;2.0;0.0\n;;\n",
        "# the cave\n0,0,7,,\n0,0,0,,\n1,2,0,,\n,,,,\n",
    ] {
        assert_eq!(load("a.csv", saved), clean, "{saved:?}");
        assert_eq!(load("a.txt", saved).layers, clean.layers, "{saved:?} as .txt");
    }
    let utf16: Vec<u8> =
        "\u{feff}0\t0\t7\r\n0\t0\t0\r\n1\t2\t0".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let level =
        load_level_from_bytes("a.txt", &utf16, &LevelOptions::default(), |_| unreachable!());
    assert_eq!(level.unwrap().layers, clean.layers);
}

#[test]
fn zero_is_a_tile_where_minus_one_is_empty_and_flips_are_signed() {
    let level = load("a.csv", "-1,-1,-1\n0,-2147483645,-1\n");
    let tiles = grid(&level, "a").cells().map(|(_, tile)| (tile.id(), tile.flip_x()));
    assert_eq!(tiles.collect::<Vec<_>>(), [(0, false), (3, true)]);
}

#[test]
fn a_broken_matrix_is_refused_with_its_place() {
    let refused = |text, parts| assert_refused(try_load(&[("a.csv", text)], ""), parts);
    refused("0,0,0\r\n\r\n1,x,1\r\n", &["a.csv: line 3, column 2", "\"x\""]);
    refused("left,right\n1,1\n", &["line 1, column 1", "header"]);
    refused("1,1,1\n1,1\n", &["line 2: 2 values, but line 1 has 3"]);
    refused("1,-5\n", &["\"-5\""]);
    refused("1,1.5\n", &["\"1.5\""]);
    refused(" \n", &["empty"]);
}

#[test]
fn a_matrix_with_no_empty_cell_asks_which_ids_are_solid() {
    let text = "2,2,2\n2,1,2\n2,1,2\n2,2,2\n";
    let level = load("a.csv", text);
    assert_eq!(level.solid_cells(), 0);
    assert!(
        level.warnings[0].ends_with("option solid: the tile ids are 1, 2"),
        "{:?}",
        level.warnings
    );
    assert_eq!(load_with("a.csv", text, "solid = 2").solid_cells(), 10);
}

#[test]
fn only_the_end_of_a_file_name_says_what_a_matrix_holds() {
    assert_eq!(meanings(&load("cave_Ladders.csv", "0,1"), "cave_Ladders"), [Ladder]);
    assert_eq!(meanings(&load("lava_cave.csv", "0,1"), "lava_cave"), [Solid]);
}

#[test]
fn an_ascii_map_reads_the_same_however_it_was_typed() {
    let clean = load("a.txt", "....\n.P-.\n####\n");
    assert_eq!((clean.format, clean.spawn), (Format::Ascii, Some(rect(16, 16, 16, 16))));
    for typed in [
        "\u{feff}....\r\n.P-.\r\n####",
        "\n\n    \n P-\n####  \n\n\n",
        ".\r.P-\r####\r",
        " \n....\n\n.P-.\n\n####",
    ] {
        assert_eq!(load("a.txt", typed), clean, "{typed:?}");
    }
    assert_refused(try_load(&[("a.txt", "####\n#\t#\n")], ""), &["line 2, column 2", "tab"]);
}

#[test]
fn the_legend_covers_the_usual_alphabets() {
    let counts = |text| {
        let level = load("a.txt", text);
        [Solid, OneWay, Ladder, Water, Hazard].map(|meaning| level.count_cells(meaning))
    };
    assert_eq!(counts("X.-=H\n##~^#"), [3, 2, 1, 1, 1]);
    assert_eq!(counts("  P C\nXXXXX"), [5, 0, 0, 0, 0]);
    assert_eq!(counts("00100\n11111"), [6, 0, 0, 0, 0]);
    assert_eq!(counts("1   1\n1 1 1\n11111"), [10, 0, 0, 0, 0]);
    assert_eq!(counts("--?--\n-----\nXXXXX"), [5, 0, 0, 0, 0]);
    assert_eq!(counts("  @  \n====="), [5, 0, 0, 0, 0]);
    assert!(load("a.txt", " o \nGGG").warnings[0].starts_with("'G' is taken as solid"));
}

#[test]
fn options_are_a_legend() {
    let options = "solid = ['G', 1]\none_way = '~'\nempty = '#'\nspawn = '*'\ntile_size = [40, 32]";
    let level = load_with("1.txt", ".*~#\nGG1g", options);
    assert_eq!((level.solid_cells(), level.count_cells(OneWay)), (3, 1));
    assert_eq!((level.spawn, level.bounds), (Some(rect(40, 0, 40, 32)), rect(0, 0, 160, 64)));
}

#[test]
fn blank_sky_between_full_rows_is_kept() {
    let level = load("a.csv", "1,1,1\n,,\n,,\n1,1,1\n,,\n");
    assert_eq!((level.bounds, level.solid_cells()), (rect(0, 0, 48, 64), 6));
}

#[test]
fn a_list_of_rows_is_refused() {
    assert_refused(try_load(&[("a.txt", "[[1,1,1],\n [1,0,1]]")], ""), &["list of rows"]);
}

#[test]
fn slashes_are_ramps() {
    let world = world_of(&load("a.txt", "./\\.\n####"));
    let top = |x| world.cast_ray((x, -8.0), (x, 32.0)).unwrap().unwrap().point.y;
    assert_eq!([20.0, 28.0, 36.0, 44.0].map(top), [12.0, 4.0, 4.0, 12.0]);
}
