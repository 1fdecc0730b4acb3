//! Level loading, through the public API. Fixtures are written in the tests themselves.

mod corpus;
mod ldtk;
mod options;
mod refusals;
mod rules;
mod support;
mod text;
mod tiled;
mod world;
