"""Sign and verify on any device: python examples/sign_and_verify.py [DEVICE]"""

import sys

import cruet

MESSAGE = b"oil and vinegar"

with cruet.open_device(sys.argv[1] if len(sys.argv) > 1 else None) as device:
    keys = device.keygen("uov-r3-Ip-pkc-skc")
    signature = device.sign(keys.secret, MESSAGE)
    report = device.last_report
    valid = device.verify(keys.public, MESSAGE, signature)

cost = f"{report.cycles:,} cycles" if report.cycles else f"{report.seconds * 1000:.2f} ms"
print(f"{report.device} made a signature of {len(signature)} bytes in {cost}")
sys.exit(0 if valid else "the signature is not valid")
