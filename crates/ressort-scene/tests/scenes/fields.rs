//! The scenes and sections for force fields and water.
