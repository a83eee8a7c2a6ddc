//! C to an object with debug information.
