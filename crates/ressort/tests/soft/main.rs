//! Springs, ropes, contacts and soft bodies.
