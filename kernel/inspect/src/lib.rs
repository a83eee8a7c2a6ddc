//! A moment of a run as plain data.
