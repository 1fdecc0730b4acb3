//! Files in and out for ressort: levels, scenes and input scripts.
