//! The class folder that `collect` writes: a folder for each hand-in, and a list of whose each is
//! and when it came.

use super::clues::Clues;
use crate::intake::hand_in::HandIn;
use crate::intake::level::Level;
use crate::results::{Person, Received};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    hand_ins: Vec<Collected>,
}

#[derive(Serialize, Deserialize)]
pub struct Collected {
    pub id: String,
    pub folder: String,
    pub people: Vec<Person>,
    pub received: Received,
}

impl Manifest {
    pub const NAME: &str = "fairmark-class.json";
    const FORMAT: u32 = 1;

    pub fn of(hand_ins: Vec<Collected>) -> Manifest {
        let format = Manifest::FORMAT;
        Manifest { format, hand_ins }
    }
}

pub fn read(level: &mut Level, _: &Clues) -> Result<Option<Vec<HandIn>>, String> {
    let name = Manifest::NAME;
    let Some(bytes) = level.read(name)? else {
        return Ok(None);
    };
    let manifest: Manifest = serde_json::from_slice(&bytes)
        .map_err(|why| format!("{name} cannot be read: {why}. Collect the class again"))?;
    if manifest.format != Manifest::FORMAT {
        return Err(format!(
            "{name} has format {}. Use a newer fairmark",
            manifest.format
        ));
    }
    level.remove(name);

    let mut hand_ins = Vec::new();
    for Collected {
        id,
        folder,
        people,
        received,
    } in manifest.hand_ins
    {
        let hand_in = if level.has(&folder) {
            HandIn::new(&id, level.take(&folder, &folder))
        } else {
            HandIn::refused(
                &id,
                format!("{name} lists this hand-in, but its folder is gone"),
            )
        };
        hand_ins.push(hand_in.sent_by(people, received));
    }
    Ok(Some(hand_ins))
}
