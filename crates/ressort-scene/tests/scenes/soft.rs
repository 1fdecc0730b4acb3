//! The scenes and sections for links and soft bodies.
