//! Characters among soft things.
