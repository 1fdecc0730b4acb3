//! Steering, flocks and crowds.
