"""Write Kiosko orders files into the current folder.

    python make_data.py kiosko_orders_100k.csv kiosko_orders_at_scale.csv

Needs only Python and the kiosko_week.csv beside this script.
"""

import re
import sys
from pathlib import Path

HEADER = "order_id,franchise_id,store_id,product_id,quantity,unit_price,order_ts\r\n"


def count_rows(name: str) -> int:
    match = re.fullmatch(r"kiosko_orders_([1-9]\d*)([km])\.csv", name.replace("at_scale", "10m"))
    if not match:
        sys.exit(f"{name}: expected a name like kiosko_orders_100k.csv or kiosko_orders_25m.csv")
    return int(match[1]) * (1_000 if match[2] == "k" else 1_000_000)


def write_orders(name: str) -> None:
    lines = Path(__file__).with_name("kiosko_week.csv").read_text().splitlines()[1:]
    orders = [line.partition(",") for line in lines]
    template = "".join(f"F{{0:06}}-{order},{{0}},{rest}\r\n" for order, _, rest in orders)
    franchises = count_rows(name) // len(orders)
    with open(name, "w", newline="") as file:
        file.write(HEADER)
        for franchise in range(franchises):
            file.write(template.format(franchise))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for argument in sys.argv[1:]:
        write_orders(argument)
