//! The stored form of a sequence. It streams both ways, so it needs no second copy of the values.
//!
//! Numbers are little-endian. In order: the magic line; the version (4 bytes); the length (8) and
//! bytes of the game; the number of heaps (8); the bytes a value (1); for each of those bytes, lowest
//! first, that byte of every value; and the CRC-32 of all before it (4).

use std::io::{self, ErrorKind, Read, Write};

use crc32fast::Hasher;
use pilewise_budget::{Budget, Lease, Stop};

use crate::values::Values;
use crate::{HeapGame, Sequence};

const MAGIC: &[u8] = b"pilewise checkpoint\n";
const VERSION: u32 = 1;

#[derive(Debug)]
pub enum CheckpointError {
    NotACheckpoint,
    /// It has this version, which is not ours.
    Version(u32),
    Damaged,
    OtherGame,
    Io(io::Error),
    Stop(Stop),
}

/// Values that were read back whole, and not yet matched to a game.
#[derive(Debug)]
pub struct Checkpoint {
    game: Vec<u8>,
    values: Values,
}

/// The flags, then each set of amounts as a count and its runs. Of endless amounts, only those
/// that bear on the first `heaps` heaps.
fn describe(game: &HeapGame, heaps: u64) -> Vec<u8> {
    let mut bytes = vec![u8::from(game.unequal) | u8::from(game.horizon.is_some()) << 1];
    for amounts in [&game.leave_none, &game.leave_one, &game.leave_two] {
        let amounts = amounts.below(game.horizon.map_or(u64::MAX, |_| heaps));
        bytes.extend((amounts.runs().len() as u64).to_le_bytes());
        bytes.extend(
            amounts.runs().iter().flat_map(|&(first, last)| [first, last]).flat_map(u64::to_le_bytes),
        );
    }
    bytes
}

impl Sequence {
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        let game = describe(&self.game, self.solved());
        let slices = self.values.slices();
        let header: [&[u8]; _] = [
            MAGIC,
            &VERSION.to_le_bytes(),
            &(game.len() as u64).to_le_bytes(),
            &game,
            &self.solved().to_le_bytes(),
            &[slices.len() as u8],
        ];
        let mut checksum = Hasher::new();
        for bytes in header.into_iter().chain(slices.iter().map(Vec::as_slice)) {
            checksum.update(bytes);
            out.write_all(bytes)?;
        }
        out.write_all(&checksum.finalize().to_le_bytes())
    }
}

impl Checkpoint {
    pub fn read(input: &mut dyn Read, budget: &Budget) -> Result<Self, CheckpointError> {
        let mut reader = Reader { input, checksum: Hasher::new(), lease: budget.lease(0)?, budget };
        match reader.array::<{ MAGIC.len() }>() {
            Ok(magic) if magic == MAGIC => {}
            Ok(_) | Err(CheckpointError::Damaged) => return Err(CheckpointError::NotACheckpoint),
            Err(error) => return Err(error),
        }
        let version = u32::from_le_bytes(reader.array()?);
        if version != VERSION {
            return Err(CheckpointError::Version(version));
        }
        let length = u64::from_le_bytes(reader.array()?);
        let game = reader.bytes(length)?;
        let heaps = u64::from_le_bytes(reader.array()?);
        let (1.., [width @ 1..=4]) = (heaps, reader.array()?) else { return Err(CheckpointError::Damaged) };
        let slices = (0..width).map(|_| reader.bytes(heaps)).collect::<Result<_, _>>()?;
        let expected = reader.checksum.clone().finalize();
        if u32::from_le_bytes(reader.array()?) != expected || reader.input.read(&mut [0])? != 0 {
            return Err(CheckpointError::Damaged);
        }
        Ok(Self { game, values: Values::from_slices(slices, reader.lease) })
    }

    /// How many heaps it holds. The horizon of the game that resumes it must be no less.
    pub fn heaps(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn resume(self, game: HeapGame) -> Result<Sequence, CheckpointError> {
        if self.values.len() > game.limit() || self.game != describe(&game, self.heaps()) {
            return Err(CheckpointError::OtherGame);
        }
        // No heap has more moves than this, so no value is higher. Solvers size their tables by it.
        let most = if game.splits() { u64::MAX } else { game.leave_one.count().saturating_add(1) };
        if (0..self.values.len()).any(|heap| u64::from(self.values.get(heap)) > most) {
            return Err(CheckpointError::Damaged);
        }
        Ok(Sequence::from_values(game, self.values))
    }
}

struct Reader<'a> {
    input: &'a mut dyn Read,
    checksum: Hasher,
    lease: Lease,
    budget: &'a Budget,
}

impl Reader<'_> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), CheckpointError> {
        self.input.read_exact(bytes)?;
        self.checksum.update(bytes);
        Ok(())
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], CheckpointError> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    /// Memory is taken only as the bytes arrive, since a damaged length can be anything.
    fn bytes(&mut self, count: u64) -> Result<Vec<u8>, CheckpointError> {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < count {
            let (done, more) = (bytes.len(), (count - bytes.len() as u64).min(1 << 22) as usize);
            self.budget.check()?;
            self.lease.grow(more as u64)?;
            bytes.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
            bytes.resize(done + more, 0);
            self.fill(&mut bytes[done..])?;
        }
        Ok(bytes)
    }
}

impl From<io::Error> for CheckpointError {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::UnexpectedEof { Self::Damaged } else { Self::Io(error) }
    }
}

impl From<Stop> for CheckpointError {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}
