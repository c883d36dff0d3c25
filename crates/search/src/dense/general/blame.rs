//! Finds why a cell is blind, by following its blind successors back.

use pilewise_budget::Meter;
use pilewise_rules::{Fault, Result};

use super::probe::Key;
use crate::kernel::{BLIND, Cells, Frame};
use crate::machine::Generator;

/// The trail is followed for this many moves. A longer one most likely ends at the first blind cell.
const LONGEST_TRAIL: u64 = 1 << 18;

/// A move that leaves the frame or goes against its order. `None` if the cause is another, such as an error.
pub(super) fn stray_move(
    blind: &[i64],
    frame: &Frame,
    cells: &Cells,
    generator: &mut Generator,
    meter: &mut Meter,
) -> Result<Option<[Key; 2]>> {
    let (mut key, mut room, mut moves) = (blind.to_vec(), Vec::new(), 0);
    while let Some(here) = frame.index(key.iter().copied()) {
        match generator.expand(&key, meter) {
            Ok(None) => {}
            Ok(Some(_)) | Err(Fault::Input(_)) => break,
            Err(fault) => return Err(fault),
        }
        let (mut stray, mut earliest) = (None, here);
        generator.output().0.each_move(&key, &mut room, meter, |parts, fan, _, _| {
            moves += 1;
            for part in parts.chunks((fan.width / fan.parts.max(1)).max(1)) {
                match frame.index(part.iter().copied()).filter(|index| *index < here) {
                    None => stray = Some(part.to_vec()),
                    Some(index) if cells.code(index) == BLIND => earliest = earliest.min(index),
                    Some(_) => {}
                }
            }
            Ok(stray.is_none())
        })?;
        if let Some(stray) = stray {
            return Ok(Some([key, stray]));
        } else if earliest == here {
            break;
        } else if moves > LONGEST_TRAIL {
            earliest = cells.first_blind(earliest);
            meter.tick(earliest as u64 / 4)?;
        }
        frame.read_key(earliest, &mut key);
    }
    Ok(None)
}
