//! Plain data to a laid-out scene, and a scene to SVG, PDF, PNG or text.
