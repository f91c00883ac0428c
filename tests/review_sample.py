"""A small change with a move, an edit inside it, a rename, a formatter's run, a lockfile and a deletion."""

TAX = '''\
def tax(order):
    """What the buyer owes on top."""
    if order.is_exempt:
        return 0
    rate = 0.2
    owed = order.total * rate
    return round(owed, 2)
'''
CART = """\
class Cart:
    def __init__(self, items):
        self.items = items
        self.coupons = []
        self.is_exempt = False

    def total(self):
        return sum(price(item) for item in self.items)

    def is_empty(self):
        return not self.items
"""
TEST = "def test_{0}():\n    assert price({0})\n"

BASE = {
    "shop/cart.py": f"{CART}\n\n{TAX}",
    "shop/legacy.py": "import old\n\nold.start()\nold.stop()\n",
    "web/app.js": "start('shop')\n",
    **{f"tests/test_{name}.py": TEST.format(name) for name in ("apple", "pear", "plum", "lime")},
}
CHANGE = {path: text.replace("price", "cost") for path, text in BASE.items()} | {
    "shop/cart.py": CART.replace("price", "cost"),
    "shop/tax.py": TAX.replace("0.2", "0.25"),
    "shop/legacy.py": None,
    "web/app.js": 'start(\n  "shop",\n);\n',
    "uv.lock": "version = 1\n",
}
