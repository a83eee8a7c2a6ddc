//! Cells, commands, options and definitions to outputs.
