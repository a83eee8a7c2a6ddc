//! The Jupyter protocol: wire format, signing, sockets and the debugger.
