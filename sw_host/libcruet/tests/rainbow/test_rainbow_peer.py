"""Keys and signatures cross with pqcrypto-rainbow, both ways."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest

import cruet
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build, files_under
from sim import vectors

PEER = Path(__file__).with_name("peer")
MESSAGE = b"somewhere over it " * 20

pytestmark = pytest.mark.slow  # it builds the peer

each_instance = pytest.mark.parametrize("alg", vectors.names("rainbow-*"))


@pytest.fixture
def peer(alg, tmp_path):
    """Run a verb of the peer on the given files. Returns what it printed, or else its files."""

    def build(folder):
        shutil.copytree(PEER, folder, dirs_exist_ok=True)
        tools.run(["cargo", "build", "--target-dir", folder], folder / "build.log", folder)

    program = cached_build("rainbow-peer", files_under(PEER), build) / "debug" / "rainbow-peer"

    def run(verb, **files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        verdict = subprocess.check_output([program, alg, verb], cwd=tmp_path, text=True).strip()
        return verdict or {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    return run


@each_instance
def test_the_peer_accepts_our_keys_and_signatures(alg, peer):
    cpu = cruet.open_device("cpu")
    seed = hashlib.shake_128(alg.encode()).digest(cruet.find_algorithm(alg).keygen_random_bytes)
    pair = cpu.keygen(alg, seed=seed, allow_broken=True)
    signature = cpu.sign(pair.secret, MESSAGE, allow_broken=True)
    assert peer("verify", public=pair.public.data, message=MESSAGE, signature=signature) == "valid"
    assert peer("verify", message=MESSAGE + b"!") == "invalid"
    files = peer("sign", secret=pair.secret.data, message=MESSAGE, signature=b"")
    assert files["signature"] == signature


@each_instance
def test_we_accept_the_keys_and_signatures_of_the_peer(alg, peer):
    cpu, algorithm = cruet.open_device("cpu"), cruet.find_algorithm(alg)
    peer("keygen")
    files = peer("sign", message=MESSAGE)
    public = cruet.PublicKey(algorithm, files["public"])
    assert cpu.verify(public, MESSAGE, files["signature"])
    assert not cpu.verify(public, MESSAGE + b"!", files["signature"])
    secret = cruet.SecretKey(algorithm, files["secret"])
    assert cpu.sign(secret, MESSAGE, allow_broken=True) == files["signature"]
