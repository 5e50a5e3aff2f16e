"""A strategy of your own: a buyer that turns down two offers before it will take one."""

from pathlib import Path

import negolog


class Haggler(negolog.Strategy):
    def respond(self, seat, offer):
        if len(seat.sent) >= 2 and seat.acceptable(offer):
            return negolog.ACCEPT
        for reply in seat.responses(offer):
            if reply not in seat.sent and seat.honesty(reply) == "honest":
                return reply
        return negolog.REJECT


here = Path(__file__).parent
seller, buyer = negolog.load_agents(here / "seller.lp", here / "buyer.lp")
print(negolog.negotiate(seller, buyer, strategies={"buyer": Haggler()}))
