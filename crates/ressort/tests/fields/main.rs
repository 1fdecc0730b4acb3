//! Attractors, mutual gravity and water.
