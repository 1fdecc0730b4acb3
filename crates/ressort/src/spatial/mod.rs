//! Structures that find what is near.
