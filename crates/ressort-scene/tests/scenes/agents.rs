//! The scenes and sections for agents, crowds and flocks.
