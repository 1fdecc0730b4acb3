//! The compiled half of the Python package. The other half is in `python/ressort`.
//!
//! `take` reads Python's values into the engine's, and `give` goes the other way. A `world` holds
//! the engine behind a lock, and each `view` is a world and a handle. Doc comments on what Python
//! sees are its docstrings, and their examples run with the Python tests.

#[macro_use]
mod give;
#[macro_use]
mod repr;

mod camera;
mod controller;
mod error;
mod events;
mod grid;
mod level;
mod pickle;
mod picture;
mod probes;
mod scene;
mod setting;
mod shape;
mod source;
mod take;
mod threads;
mod view;
mod world;

/// The compiled part of ressort. Import `ressort` instead.
#[pyo3::pymodule(gil_used = true)]
mod _ressort {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        camera::Camera,
        controller::{Controller, Platformer, TopDown},
        error::{Error, FileError, RemovedError},
        events::Events,
        grid::{GridWalker, Matrix, SparseGrid},
        level::{_load_layer, _load_level, _meaning_value, Layer, Level, load_level},
        picture::{_paint, to_svg},
        probes::{_load_probe, Census, FieldMap, FlowMeter, Trail},
        scene::Scene,
        setting::_defaults,
        shape::{
            Box, Chain, Circle, Polygon, Segment, Shape, find_pairs, segment_crossing, side_of_line,
        },
        take::_refuse,
        view::{
            _load_bodies, Attractor, Bodies, Body, Character, Emitter, Flock, Group, Link, Move,
            Particle, Region, SoftBody, Solid, TileMap, View, Zone, slope,
        },
        world::{_load_scene_snapshot, _load_view, _load_world, Snapshot, World},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let py = module.py();
        // Without NumPy, this is an ImportError now instead of a panic later.
        py.import("numpy")?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("BACKGROUND", crate::give::Give::give(ressort::Color::BACKGROUND, py)?)?;
        module.delattr("__all__")?;
        crate::threads::watch_for_forks(py)?;
        crate::setting::install_all(py)
    }
}
