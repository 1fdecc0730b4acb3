//! What a gallery says of a scene.

use super::Control;
use serde::{Deserialize, Serialize};

/// What a scene says of itself. Text that its file leaves out is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct About {
    /// The name of its file, without the ending.
    pub name: String,
    /// A heading. By default its name.
    pub title: String,
    /// The part of a gallery that it belongs in.
    pub theme: String,
    /// What it shows, in a sentence.
    pub description: String,
    /// The law behind it.
    pub law: String,
    /// The controls that do something in it, and what each does.
    pub controls: Vec<(Control, String)>,
    /// The overlays that start on.
    pub overlays: Vec<Overlay>,
}

/// Something that a viewer can draw over a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlay {
    /// Where bodies have been.
    Trails,
    /// Where a body is going.
    PredictedPath,
    /// An arrow for each velocity.
    Velocities,
    /// Contacts and their normals.
    Contacts,
    /// The force in each link.
    Tension,
    /// The force at each place.
    ForceField,
    /// The way to a crowd's goal from each place.
    FlowField,
    /// How far boids and agents see.
    NeighbourRadius,
}

impl Overlay {
    /// Every overlay.
    pub const ALL: [Self; 8] = [
        Self::Trails,
        Self::PredictedPath,
        Self::Velocities,
        Self::Contacts,
        Self::Tension,
        Self::ForceField,
        Self::FlowField,
        Self::NeighbourRadius,
    ];
}
