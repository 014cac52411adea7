"""The example shop's cancel_order and refund tools, on loopback:

    pip install ./sdk/python
    SHOP_TOOL_SECRET=whsec_… python examples/shop/python/shop.py

PORT is 8090 by default. SHOP_TOOL_SECRET may list several secrets, separated by commas.
"""

import os
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from nightshift import SignatureError, ask_approval, verify_tool_call

SECRETS = os.environ.get("SHOP_TOOL_SECRET", "").replace(",", " ").split()
MAX_BODY = 1 << 20


@dataclass
class Order:
    owner: str
    status: str
    # In dollars.
    total: int
    refunded: int = 0


# In memory, where your shop has a database.
ORDERS = {
    "A-1001": Order("customer-1", "open", 120),
    "A-1002": Order("customer-1", "shipped", 40),
    "A-1003": Order("customer-2", "open", 60),
    "A-1004": Order("customer-1", "open", 50),
}
ORDERS_LOCK = threading.Lock()


def cancel_order(customer: str, order_id: str) -> tuple[int, str]:
    """The model reads whatever this answers, so a refusal says why."""
    with ORDERS_LOCK:
        order = ORDERS.get(order_id)
        if order is None:
            return 404, "no such order"
        if order.owner != customer:
            return 403, "this order belongs to someone else"
        if order.status == "shipped":
            return 409, "order already shipped"
        order.status = "cancelled"
        return 200, f"order {order_id} cancelled"


def refund(customer: str, order_id: str, amount: int, approved: bool) -> tuple[int, str]:
    """Checks what only the shop knows. Whether anybody asked for this refund is for the guards in nightshift.yaml."""
    with ORDERS_LOCK:
        order = ORDERS.get(order_id)
        if order is None:
            return 404, "no such order"
        if order.owner != customer:
            return 403, "this order belongs to someone else"
        if amount > order.total - order.refunded:
            return 409, f"only ${order.total - order.refunded} is left to refund"
        if order.refunded and not approved:
            return ask_approval("This order has been refunded before.")
        order.refunded += amount
        return 200, f"${amount} refunded for order {order_id}"


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self) -> None:
        status, text = self.answer()
        content = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def answer(self) -> tuple[int, str]:
        if self.path not in ("/tools/cancel_order", "/tools/refund"):
            return 404, "no such tool"
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MAX_BODY:
            return 413, "the body is too large"
        try:
            call = verify_tool_call(self.rfile.read(int(length)), self.headers, SECRETS)
        except SignatureError:
            return 401, "bad signature"
        tool = self.path.removeprefix("/tools/")
        if call["tool"] != tool:
            return 400, f"this is not a call to {tool}"
        order_id, amount = call["arguments"].get("order_id"), call["arguments"].get("amount")
        if tool == "refund":
            if not isinstance(order_id, str) or type(amount) is not int or amount < 1:
                return 422, "give an order_id as text, and an amount in whole dollars"
            return refund(call["subject"], order_id, amount, "approval" in call)
        if not isinstance(order_id, str):
            return 422, "order_id must be an order's id, as text"
        # The subject comes from the signed grant. The model chose only the order, and may have been talked into any.
        return cancel_order(call["subject"], order_id)


if __name__ == "__main__":
    if not SECRETS:
        sys.exit("SHOP_TOOL_SECRET is not set: give it the secret of the tools")
    with ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT") or 8090)), Handler) as server:
        print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
