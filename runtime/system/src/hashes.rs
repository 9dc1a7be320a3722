//! Cryptographic hashes, their HMACs, and random bytes.
//!
//! A *method* is the name of an algorithm, or `hmac(Name, Key)`. A digest is a list of bytes.

use std::sync::Arc;

use ferrolog_builtins::{Handled, Handles};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::Encoding;
use ferrolog_term::{BlobKind, Fallible, Solved, Term};
use hmac::digest::block_api::BlockSizeUser;
use hmac::digest::{Digest, FixedOutput, Update};
use hmac::{KeyInit, SimpleHmac};

use crate::{expect_encoded, expect_encoding};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$digest(+,+,+,-)", digest).pure(),
    Builtin::det("$new_digest(+,+,-)", new_context).does(Effects::STATE),
    Builtin::det("$extend_digest(+,+,-)", extend_context).does(Effects::STATE),
    Builtin::det("$finish_digest(+,-)", finish_context).does(Effects::READS_STATE),
    Builtin::det("$random_bytes(+,-)", random_bytes).does(Effects::VARIES),
];

/// A hash of the bytes so far, which never changes.
trait Hasher: Send + Sync {
    fn extended(&self, bytes: &[u8]) -> Arc<dyn Hasher>;
    fn finish(&self) -> Vec<u8>;
}

impl<H: Update + FixedOutput + Clone + Send + Sync + 'static> Hasher for H {
    fn extended(&self, bytes: &[u8]) -> Arc<dyn Hasher> {
        Arc::new(self.clone().chain(bytes))
    }

    fn finish(&self) -> Vec<u8> {
        self.clone().finalize_fixed().to_vec()
    }
}

fn start<D: Digest + BlockSizeUser + Hasher + Clone + 'static>(key: Option<&[u8]>) -> Arc<dyn Hasher> {
    match key {
        Some(key) => Arc::new(SimpleHmac::<D>::new_from_slice(key).expect("an HMAC takes a key of any length")),
        None => Arc::new(D::new()),
    }
}

/// The hash of no bytes by a method.
fn hasher(m: &mut Machine, method: Term) -> Fallible<Arc<dyn Hasher>> {
    let (algorithm, key) = match m.atoms.lookup("hmac").and_then(|hmac| method.as_struct(hmac)) {
        Some([algorithm, key]) => (algorithm.deref(), Some(expect_encoded(m, key, Encoding::Octet)?)),
        None => (method, None),
    };
    let name = m.expect_atom(algorithm)?;
    let start = match m.atoms.name(name) {
        "md5" => start::<md5::Md5>,
        "ripemd160" => start::<ripemd::Ripemd160>,
        "sha1" => start::<sha1::Sha1>,
        "sha224" => start::<sha2::Sha224>,
        "sha256" => start::<sha2::Sha256>,
        "sha384" => start::<sha2::Sha384>,
        "sha512" => start::<sha2::Sha512>,
        "sha512_256" => start::<sha2::Sha512_256>,
        "sha3_224" => start::<sha3::Sha3_224>,
        "sha3_256" => start::<sha3::Sha3_256>,
        "sha3_384" => start::<sha3::Sha3_384>,
        "sha3_512" => start::<sha3::Sha3_512>,
        "blake2s256" => start::<blake2::Blake2s256>,
        "blake2b512" => start::<blake2::Blake2b512>,
        _ => return Err(m.domain_error("algorithm", algorithm)),
    };
    Ok(start(key.as_deref()))
}

/// A hash in progress, and the encoding of the text that it is given.
#[derive(Clone)]
struct Context {
    hasher: Arc<dyn Hasher>,
    encoding: Encoding,
}

impl Handled for Context {
    const KIND: BlobKind = BlobKind::HashContext;

    /// Roughly the size of the largest state.
    fn bytes(&self) -> usize {
        512
    }
}

impl Context {
    fn new(m: &mut Machine, method: Term, encoding: Term) -> Fallible<Context> {
        Ok(Context { hasher: hasher(m, method)?, encoding: expect_encoding(m, encoding)? })
    }

    fn extended(&self, m: &mut Machine, text: Term) -> Fallible<Context> {
        Ok(Context { hasher: self.hasher.extended(&expect_encoded(m, text, self.encoding)?), ..*self })
    }
}

fn unify_bytes(m: &mut Machine, target: Term, bytes: &[u8]) -> Solved {
    let list = m.list(bytes.iter().map(|&byte| Term::int(byte.into())));
    Ok(m.unify(target, list))
}

/// `'$digest'(+Method, +Encoding, +Text, -Digest)`.
fn digest(m: &mut Machine, arguments: &[Term]) -> Solved {
    let context = Context::new(m, arguments[0], arguments[1])?.extended(m, arguments[2])?;
    unify_bytes(m, arguments[3], &context.hasher.finish())
}

/// `'$new_digest'(+Method, +Encoding, -Context)`.
fn new_context(m: &mut Machine, arguments: &[Term]) -> Solved {
    let context = Context::new(m, arguments[0], arguments[1])?;
    Handles::create_anonymous(m, arguments[2], context)
}

/// `'$extend_digest'(+Context0, +Text, -Context)`.
fn extend_context(m: &mut Machine, arguments: &[Term]) -> Solved {
    let context = Handles::<Context>::expect(m, arguments[0])?.clone().extended(m, arguments[1])?;
    Handles::create_anonymous(m, arguments[2], context)
}

/// `'$finish_digest'(+Context, -Digest)`.
fn finish_context(m: &mut Machine, arguments: &[Term]) -> Solved {
    let digest = Handles::<Context>::expect(m, arguments[0])?.hasher.finish();
    unify_bytes(m, arguments[1], &digest)
}

/// `'$random_bytes'(+Count, -Bytes)`, from the operating system.
fn random_bytes(m: &mut Machine, arguments: &[Term]) -> Solved {
    let count = m.expect_count(arguments[0])?;
    m.ensure_room(count.saturating_mul(2))?;
    let mut bytes = vec![0; count];
    getrandom::fill(&mut bytes).map_err(|_| m.resource_error("entropy"))?;
    unify_bytes(m, arguments[1], &bytes)
}
