//! `render`: the pixels are read back and compared with where things are.

use crate::Folder;
use ressort::Color;
use tiny_skia::Pixmap;

fn render(folder: &Folder, arguments: &str) -> Pixmap {
    folder.ressort(&format!("render {arguments} -o out.png"));
    Pixmap::load_png(folder.path("out.png")).unwrap()
}

fn scene(body: &str) -> Folder {
    Folder::with(&[("a.toml", &format!("format = 1\nsteps = 0\n{body}"))])
}

fn color_at(picture: &Pixmap, x: u32, y: u32) -> Color {
    Color(picture.data().as_chunks().0[(y * picture.width() + x) as usize])
}

fn count(picture: &Pixmap, color: Color) -> usize {
    picture.data().as_chunks().0.iter().filter(|&&pixel| pixel == color.0).count()
}

#[test]
fn platformer_is_a_yellow_square_among_green_blocks_on_night_blue() {
    let picture = render(&Folder::with(&[]), "platformer --size 350 --steps 0");
    assert_eq!((picture.width(), picture.height()), (350, 250));
    let colors = [(25, 100), (24, 100), (25, 99)].map(|(x, y)| color_at(&picture, x, y));
    assert_eq!(colors, [Color::CHARACTER, Color::SOLID, Color::BACKGROUND]);
    assert_eq!(count(&picture, Color::CHARACTER), 25 * 25);
}

#[test]
fn tiles_show_no_seam_at_any_size() {
    // Boxes and polygons are painted in different ways, so both are here.
    let folder = scene(&format!(
        "[tiles]\ntile_size = 0.7\norigin = [-3.3, 9.1]\npicture = '''\n{}'''\n\
         legend.a.shapes = [{{ polygon.points = [[0, 0], [1, 0], [1, 1], [0, 1]] }}]",
        "#a##aa#a##\n".repeat(10)
    ));
    for size in [25, 64, 105, 333] {
        let picture = render(&folder, &format!("a.toml --size {size}"));
        assert_eq!(count(&picture, Color::SOLID), size * size, "at {size} pixels");
    }
}

#[test]
fn a_disc_is_smooth_and_has_its_area() {
    let folder = scene(
        "camera.bounds = [0, 0, 50, 50]\n[particle]\nposition = [20.3, 30]\nradius = 10\ncolor = '#ffffff'",
    );
    let picture = render(&folder, "a.toml --size 50");
    let under = f32::from(Color::BACKGROUND.0[0]);
    let covers = picture.pixels().iter().map(|it| (f32::from(it.red()) - under) / (255.0 - under));
    assert!((covers.clone().sum::<f32>() - 314.16).abs() < 2.0);
    assert!(covers.filter(|&cover| 0.0 < cover && cover < 1.0).count() > 40);
}

#[test]
fn shapes_that_reach_far_outside_are_cut_to_the_picture() {
    let folder = scene(
        "camera.bounds = [0, 0, 1, 1]\n\
         [[solid]]\nshape.polygon.points = [[-1e6, 0.5], [1e6, 0.5], [0, 1e6]]\n\
         [[solid]]\nshape.segment = { a = [-1e9, 0.25], b = [1e9, 0.25] }",
    );
    let picture = render(&folder, "a.toml --size 800");
    let column = [100, 200, 399, 400, 799].map(|y| color_at(&picture, 300, y) == Color::SOLID);
    assert_eq!(column, [false, true, false, true, true]);
}

#[test]
fn the_trail_shows_where_the_player_walked() {
    let folder = Folder::with(&[]);
    let on_the_way = |arguments| color_at(&render(&folder, arguments), 140, 425);
    assert_ne!(on_the_way("platformer --size 700"), Color::BACKGROUND);
    assert_eq!(on_the_way("platformer --size 700 --no-trail"), Color::BACKGROUND);
}

#[test]
fn a_gif_plays_in_real_time_and_ends_on_the_picture_of_the_last_step() {
    let (folder, arguments) =
        (Folder::with(&[]), "parkour --steps 240 --size 224 --no-trail --view camera");
    folder.ressort(&format!("render {arguments} -o out.gif"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let film = options.read_info(std::fs::File::open(folder.path("out.gif")).unwrap()).unwrap();
    let (mut screen, mut delays) = (vec![[0; 4]; 224 * 126], Vec::new());
    for frame in film.into_iter().map(Result::unwrap) {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, pixel) in frame.buffer.as_chunks().0.iter().enumerate().filter(|it| it.1[3] > 0) {
            screen[(top + at / width) * 224 + left + at % width] = *pixel;
        }
        delays.push(frame.delay);
    }
    assert_eq!((delays.len(), delays[..120].iter().sum::<u16>()), (121, 400));
    assert!(screen.as_flattened() == render(&folder, arguments).data());
    assert!(screen.contains(&Color::CHARACTER.0));
}
