//! What a worker tells its parent, and its form in a pipe: a length, and then numbers and counted sequences.

use std::time::Duration;

use ferrolog_term::Parcel;

use crate::solution::Solution;

/// One message. A worker sends its messages in the order of their tasks.
pub(crate) enum Message {
    /// It is about to run the tasks from `first` on, which can reach the unbound variables at these addresses.
    Claim { first: u64, variables: Vec<u64> },
    /// It has run some.
    Report(Report),
    /// It is ending. It has claimed the task `at`, if there is one, and will not report it.
    Stop { at: Option<u64> },
}

/// How some consecutive tasks have ended.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) first: u64,
    pub(crate) count: u64,
    /// None if they have failed.
    pub(crate) solution: Option<Solution>,
    pub(crate) output: String,
    pub(crate) inferences: u64,
    pub(crate) time: Duration,
}

const CLAIM: u64 = 0;
const FAILURE: u64 = 1;
const SUCCESS: u64 = 2;
const STOP: u64 = 3;

impl Message {
    /// The first task that it is about.
    pub(crate) fn task(&self) -> Option<u64> {
        match self {
            Message::Claim { first, .. } | Message::Report(Report { first, .. }) => Some(*first),
            Message::Stop { at } => *at,
        }
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut body = Encoder::default();
        match self {
            Message::Claim { first, variables } => _ = body.numbers(&[CLAIM, *first]).sequence(variables),
            Message::Stop { at } => _ = body.numbers(&[STOP]).sequence(at.as_slice()),
            Message::Report(Report { first, count, solution, output, inferences, time }) => {
                let kind = if solution.is_some() { SUCCESS } else { FAILURE };
                body.numbers(&[kind, *first, *count, *inferences, time.as_nanos() as u64]).bytes(output.as_bytes());
                if let Some(Solution { parcel: Parcel { words, names, holes }, places }) = solution {
                    body.sequence(places).sequence(words).sequence(holes).numbers(&[names.len() as u64]);
                    names.iter().for_each(|name| _ = body.bytes(name.as_bytes()));
                }
            }
        }
        std::mem::take(&mut Encoder::default().bytes(&body.0).0)
    }

    /// The message that `bytes` start with, and its size. None if it is not all there.
    pub(crate) fn decode(bytes: &[u8]) -> Option<(Message, usize)> {
        let whole = Decoder(bytes).bytes()?;
        let mut body = Decoder(whole);
        let message = match body.number()? {
            CLAIM => Message::Claim { first: body.number()?, variables: body.sequence()? },
            STOP => Message::Stop { at: body.sequence()?.pop() },
            kind => Message::Report(Report {
                first: body.number()?,
                count: body.number()?,
                inferences: body.number()?,
                time: Duration::from_nanos(body.number()?),
                output: body.text()?,
                solution: if kind == SUCCESS { Some(body.solution()?) } else { None },
            }),
        };
        Some((message, size_of::<u64>() + whole.len()))
    }
}

#[derive(Default)]
struct Encoder(Vec<u8>);

impl Encoder {
    fn numbers(&mut self, numbers: &[u64]) -> &mut Encoder {
        self.0.extend(numbers.iter().flat_map(|number| number.to_ne_bytes()));
        self
    }

    fn sequence(&mut self, numbers: &[u64]) -> &mut Encoder {
        self.numbers(&[size_of_val(numbers) as u64]).numbers(numbers)
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Encoder {
        self.numbers(&[bytes.len() as u64]).0.extend_from_slice(bytes);
        self
    }
}

struct Decoder<'a>(&'a [u8]);

impl<'a> Decoder<'a> {
    fn number(&mut self) -> Option<u64> {
        self.0.split_off(..size_of::<u64>())?.try_into().ok().map(u64::from_ne_bytes)
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length)
    }

    fn sequence(&mut self) -> Option<Vec<u64>> {
        Some(self.bytes()?.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect())
    }

    fn text(&mut self) -> Option<String> {
        String::from_utf8(self.bytes()?.to_vec()).ok()
    }

    fn solution(&mut self) -> Option<Solution> {
        let (places, words, holes) = (self.sequence()?, self.sequence()?, self.sequence()?);
        let names = (0..self.number()?).map(|_| self.text()).collect::<Option<_>>()?;
        Some(Solution { parcel: Parcel { words, names, holes }, places })
    }
}
