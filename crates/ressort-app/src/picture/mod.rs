//! Pictures. They only paint the engine's draw list through its camera.

mod canvas;
mod clip;
mod film;
mod trail;

pub use canvas::Canvas;
pub use film::Film;
pub use trail::Trail;
