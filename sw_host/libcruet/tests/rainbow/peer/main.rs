//! `rainbow-peer INSTANCE keygen|sign|verify` runs pqcrypto-rainbow on the files `public`,
//! `secret`, `message` and `signature` of the current folder. `verify` prints its verdict.

#![allow(deprecated)] // the crate marks all of Rainbow so

use pqcrypto_traits::sign::{DetachedSignature as _, PublicKey as _, SecretKey as _};
use std::{env, error::Error, fs, thread};

const STACK_BYTES: usize = 64 << 20;

macro_rules! serve {
    ($module:ident, $verb:expr) => {{
        use pqcrypto_rainbow::$module::*;
        match $verb {
            "keygen" => {
                let (public, secret) = keypair();
                fs::write("public", public.as_bytes())?;
                fs::write("secret", secret.as_bytes())?;
            }
            "sign" => {
                let secret = SecretKey::from_bytes(&fs::read("secret")?)?;
                let signature = detached_sign(&fs::read("message")?, &secret);
                fs::write("signature", signature.as_bytes())?;
            }
            "verify" => {
                let public = PublicKey::from_bytes(&fs::read("public")?)?;
                let signature = DetachedSignature::from_bytes(&fs::read("signature")?)?;
                let verdict = verify_detached_signature(&signature, &fs::read("message")?, &public);
                println!("{}", if verdict.is_ok() { "valid" } else { "invalid" });
            }
            other => return Err(format!("unknown verb {other}").into()),
        }
    }};
}

fn run() -> Result<(), Box<dyn Error + Send + Sync>> {
    let arguments: Vec<String> = env::args().collect();
    let [_, instance, verb] = arguments.as_slice() else {
        return Err("usage: rainbow-peer INSTANCE keygen|sign|verify".into());
    };
    let verb = verb.as_str();
    match instance.as_str() {
        "rainbow-I-classic" => serve!(rainbowiclassic, verb),
        "rainbow-I-circumzenithal" => serve!(rainbowicircumzenithal, verb),
        "rainbow-I-compressed" => serve!(rainbowicompressed, verb),
        "rainbow-III-classic" => serve!(rainbowiiiclassic, verb),
        "rainbow-III-circumzenithal" => serve!(rainbowiiicircumzenithal, verb),
        "rainbow-III-compressed" => serve!(rainbowiiicompressed, verb),
        "rainbow-V-classic" => serve!(rainbowvclassic, verb),
        "rainbow-V-circumzenithal" => serve!(rainbowvcircumzenithal, verb),
        "rainbow-V-compressed" => serve!(rainbowvcompressed, verb),
        other => return Err(format!("unknown instance {other}").into()),
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(run)?;
    worker.join().expect("the worker panicked")
}
