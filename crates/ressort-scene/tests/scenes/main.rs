//! Scenes and input scripts, through the public API. Fixtures are written in the tests themselves.

mod agents;
mod fields;
mod format;
mod gallery;
mod launches;
mod levels;
mod playthroughs;
mod real_time;
mod recordings;
mod refusals;
mod replay;
mod saved;
mod scripts;
mod showcase;
mod sliders;
mod soft;
mod support;
mod tools;
