"""The coprocessor as a device, whether on a board or simulated."""

from cruet.crypto.keys import Slot
from cruet.device.base import Device
from cruet.device.coprocessor.control import CoreControl
from cruet.device.coprocessor.core import Core
from cruet.device.coprocessor.loading import Loader
from cruet.device.coprocessor.sealer import CoreSealer
from cruet.device.coprocessor.session import Session
from cruet.device.coprocessor.signer import CoreSigner
from cruet.device.coprocessor.slots import CoreSlots
from cruet.device.turns import Turns
from cruet.link.link import Link
from cruet.sealed.key import SealedKey


class Coprocessor(Device):
    _slots: CoreSlots

    def __init__(self, name: str, link: Link, *, lasting: bool = True) -> None:
        session = Session(link, Turns())
        core = Core(session, self)
        control = CoreControl(name, session, lasting)
        slots, sealer = CoreSlots(name, core), CoreSealer(core, control, self)

        def prepare(key: Slot | SealedKey) -> None:
            return slots.confirm(key) if isinstance(key, Slot) else sealer.open(key)

        signer = CoreSigner(core, Loader(core, prepare), sealer, self)
        super().__init__(name, control, signer, slots, sealer, session.turns)
        self.lasting = lasting
