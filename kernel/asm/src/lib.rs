//! Assembly text, or the compiler's instructions, to an object.
