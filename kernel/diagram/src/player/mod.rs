//! A player for part of a run, as HTML that needs no kernel, extension or network.
//!
//! Every picture is laid out here beforehand; the script only swaps them.

mod pieces;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::figure::Figure;
use pieces::{Pieces, Runs};

const SCRIPT: &str = include_str!("player.js");
const MARKUP: &str = include_str!("player.html");

#[derive(Default, Serialize)]
pub struct Player {
    /// The sources and the assembly listings that shots point into.
    pub listings: Vec<Listing>,
    /// All that the program has printed by the last shot.
    pub output: String,
    /// Which part of the run this is, when it is not the whole.
    pub note: String,
    tracks: Vec<Track>,
    pieces: Pieces,
}

#[derive(Serialize)]
pub struct Listing {
    pub title: String,
    /// Each line's number or address, and its text.
    pub lines: Vec<(String, String)>,
}

/// What goes with one picture.
#[derive(Serialize)]
pub struct Shot {
    pub step: u64,
    pub sentence: String,
    /// A listing, and the index in it of the line that runs next.
    pub source: Option<(usize, usize)>,
    pub assembly: Option<(usize, usize)>,
    /// How much of the output has been printed, in UTF-16 units as JavaScript counts.
    pub printed: usize,
}

/// One size of step.
#[derive(Serialize)]
struct Track {
    name: &'static str,
    shots: Vec<StoredShot>,
}

#[derive(Serialize)]
struct StoredShot {
    #[serde(flatten)]
    shot: Shot,
    picture: Runs,
    text: Runs,
}

impl Player {
    /// A track's shots come together, and the player starts on the first track.
    pub fn add(&mut self, track: &'static str, shot: Shot, figure: &Figure) {
        let (picture, text) = (self.pieces.add_picture(figure), self.pieces.add(&figure.text));
        let stored = StoredShot { shot, picture, text };
        match self.tracks.last_mut() {
            Some(last) if last.name == track => last.shots.push(stored),
            _ => self.tracks.push(Track { name: track, shots: vec![stored] }),
        }
    }

    /// An untrusted notebook drops the script, and shows the `still` image element instead.
    pub fn html(&self, still: &str) -> String {
        let json = serde_json::to_vec(&(MARKUP, self)).expect("a player has only string keys");
        let packed = STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 6));
        format!(
            "<div class=\"stackbook-player\" data-lm-suppress-shortcuts=\"true\">{still}\
             <p>This is a still picture. Trust the notebook, or run the cell, to play it.</p>\
             <script data-reel=\"{packed}\">(() => {{\n{SCRIPT}}})();\
             </script></div>"
        )
    }
}

/// A player's HTML with its data readable; other HTML as it is. If its pictures hold `unsteady`
/// words, whose width moves the rest, the pictures are left out.
pub fn unpacked(html: &str, unsteady: &str) -> String {
    const MOST_BYTES: usize = 256 << 20;
    let unpack = || {
        let (before, rest) = html.split_once("data-reel=\"")?;
        let (packed, after) = rest.split_once('"')?;
        let packed = STANDARD.decode(packed).ok()?;
        let json = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MOST_BYTES);
        let (markup, mut player): (String, Map<_, _>) = serde_json::from_slice(&json.ok()?).ok()?;
        if player.get("pieces")?.to_string().contains(unsteady) {
            player.remove("pieces");
            for track in player.get_mut("tracks")?.as_array_mut()? {
                for shot in track.get_mut("shots")?.as_array_mut()? {
                    shot.as_object_mut()?.retain(|key, _| key != "picture" && key != "text");
                }
            }
        }
        Some(format!("{before}{markup}{}{after}", Value::Object(player)))
    };
    unpack().unwrap_or_else(|| html.to_owned())
}
