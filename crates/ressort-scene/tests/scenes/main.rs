//! Scenes and input scripts, through the public API. Fixtures are written in the tests themselves.

mod agents;
mod fields;
mod format;
mod launches;
mod levels;
mod playthroughs;
mod refusals;
mod replay;
mod scripts;
mod soft;
mod support;
