"""Seeded random tables, and random SQL over them. Every query has one right set of rows."""

import datetime
import math
import random
from decimal import Decimal

NAN, INF = math.nan, math.inf
VALUES = {
    "int": [0, 1, -1, 2, 3, 7, -7, 100, 2**31 - 1, -(2**31)],
    "bigint": [0, 1, -1, 2, 5, 1000, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)],
    "double": [0.0, -0.0, 1.0, -1.5, 2.5, 0.125, 1000.0, 1e7, NAN, INF, -INF],
    "decimal(8,2)": [Decimal(text) for text in "0.00 1.00 -1.25 2.50 0.05 19.99 999999.99".split()],
    "string": [
        "",
        " ",
        "a",
        "A",
        "ab",
        "tea ",
        "a_b%",
        "1",
        "-2",
        "1.5",
        "é",
        "東京",
        "🍵",
        "true",
    ],
    "boolean": [True, False],
    "date": [
        datetime.date(*d) for d in [(1970, 1, 1), (1969, 12, 31), (2024, 2, 29), (2026, 8, 3)]
    ],
    "timestamp": [
        datetime.datetime(1970, 1, 1),
        datetime.datetime(1969, 12, 31, 23, 59, 59, 999999),
        datetime.datetime(2026, 8, 3, 8, 2, 0, 500000),
    ],
}
TYPE_OF = dict(zip("ildmsbyt", VALUES, strict=True))  # by the letter that stands for it
COLUMNS = [*TYPE_OF, "i2", "s2"]
SCHEMA = ", ".join(f"{name} {TYPE_OF[name[0]]}" for name in COLUMNS)

LITERALS = {
    "i": ["0", "1", "2", "-3", "10"],
    "l": ["0L", "5L", "3000000000"],
    "d": ["0e0", "1.5e0", "-2e0", "double('NaN')"],
    "m": ["0.5", "1.25", "-10.0"],
    "s": ["''", "'a'", "'1'", "'é'", "' '"],
    "b": ["true", "false"],
    "y": ["date'2026-01-31'", "date'1970-01-01'"],
    "t": ["timestamp'2026-08-03 00:00:00'"],
}

# Forms of each type. A letter after $ is an operand of that type: N of any numeric one, X of any
# type (the same throughout the form) and T of the form's own.
FORMS = {
    "i": """$i + $i; $i - $i; $i * $i; $i % $i; - $i; abs($i); pmod($i, $i); length($s);
        instr($s, $s); year($y); dayofweek($y); weekofyear($y); hour($t); datediff($y, $y);
        try_cast($X AS int); cast($N AS int); cast($b AS int); try_add($i, $i); $i & $i; hash($X);
        ascii($s); size(array($X, $X)); size(split($s, 'a')); round($i, -1)""",
    "l": """$l + $i; $l - $l; $l * $i; $l div $i; cast($i AS bigint); try_cast($s AS bigint);
        floor($d); ceil($d); unix_timestamp($t); try_multiply($l, $l); xxhash64($X)""",
    "d": """$d + $N; $d - $N; $d * $N; $i / $l; $d / $N; try_divide($d, $N); $d % $d; - $d;
        sqrt($N); round($d, 1); bround($d); cast($N AS double); try_cast($s AS double);
        nanvl($d, $d); signum($N); months_between($y, $y)""",
    "m": """$m + $m; $m - $i; $m * $m; $m / $m; $m % $m; round($m, 1); abs($m); floor($m);
        try_cast($N AS decimal(6,1)); try_cast($s AS decimal(4,2))""",
    "s": """concat($s, $s); upper($s); lower($s); trim($s); initcap($s); reverse($s);
        substring($s, $i % 4, 2); lpad($s, 3, $s); replace($s, $s, $s); concat_ws('-', $s, $s);
        cast($X AS string); left($s, 1); regexp_replace($s, '[a1]', '<>');
        translate($s, 'aé', 'x');
        date_format($t, 'yyyy-MM-dd HH'); cast(array($X, $X) AS string); get(split($s, ''), 1);
        to_json(named_struct('k', $X))""",
    "b": """$X = $X; $X < $X; $X >= $X; $X <> $X; $X <=> $X; $N < $N; $N = $N; $y <= $t; $b AND $b;
        $b OR $b; NOT $b; $X IS NULL; $X IS NOT NULL; $X IN ($X, $X); $X NOT IN ($X, $X);
        $X BETWEEN $X AND $X; $s LIKE 'a%'; $s LIKE '%_b%'; $s RLIKE '^.$'; contains($s, $s);
        isnan($d); try_cast($s AS boolean); array_contains(array($X, $X), $X)""",
    "y": """date_add($y, $i % 400); add_months($y, $i % 30); last_day($y); cast($t AS date);
        trunc($y, 'month')""",
    "t": "cast($y AS timestamp); date_trunc('hour', $t); $t + INTERVAL 90 MINUTES",
}
ANY_TYPE_FORMS = """coalesce($T, $T); if($b, $T, $T); CASE WHEN $b THEN $T WHEN $b THEN $T END;
    nullif($T, $T); greatest($T, $T); least($T, $T)"""

# Sums of doubles depend on their order, so these add only values that are exact.
AGGREGATES = """count(*); count($X); count(DISTINCT $X); min($X); max($X); sum($i); sum($m);
    avg($m); avg($i); sum(DISTINCT $i); sum(floor(d * 8) % 64 / 8); count_if($b); bool_or($b);
    sort_array(collect_list($s)); size(collect_set($i)); count($X) FILTER (WHERE $b)"""
WINDOWS = """rank() OVER (PARTITION BY $X ORDER BY $s); dense_rank() OVER (ORDER BY $X DESC);
    row_number() OVER (PARTITION BY $X ORDER BY id); lag($X) OVER (PARTITION BY $b ORDER BY id);
    lead($X, 2) OVER (ORDER BY id DESC); sum($i) OVER (PARTITION BY $X);
    count($X) OVER (ORDER BY $N);
    max($X) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING);
    ntile(3) OVER (ORDER BY id);
    avg($m) OVER (PARTITION BY $b ORDER BY id RANGE BETWEEN 3 PRECEDING AND CURRENT ROW);
    first($X, true) OVER (ORDER BY $s NULLS LAST, id)"""

# In a query, $A is an aggregate, $W a window, $R a relation, and $Y and $Z are typed like $X.
QUERIES = """SELECT $X, $Y, $Z FROM $R; SELECT id, $X FROM $R WHERE $b;
    SELECT id FROM $R WHERE $b AND $b; SELECT DISTINCT $X FROM $R; SELECT $A, $A FROM $R WHERE $b;
    SELECT $X AS k, $A, $A FROM $R GROUP BY k; SELECT b, s, $A FROM $R GROUP BY ROLLUP (b, s);
    SELECT i, $A FROM $R GROUP BY i HAVING count($X) > 1; SELECT id, $W, $W FROM $R;
    SELECT * FROM (SELECT id, rank() OVER (PARTITION BY $X ORDER BY $Y) AS r FROM $R) WHERE r <= 2;
    SELECT id, $X AS k FROM $R ORDER BY k DESC, id LIMIT 5;
    SELECT $X FROM $R $O SELECT $X FROM $R; SELECT $N FROM $R UNION ALL SELECT $N FROM $R;
    SELECT * FROM (SELECT id, $X AS k, $i AS n FROM $R) p
        $J JOIN (SELECT $X AS k, $i AS n FROM $R) q ON $C;
    SELECT k, count(*) FROM (SELECT $X AS k FROM $R) $J JOIN (SELECT $X AS k FROM $R) USING (k)
        WHERE k IS NOT NULL GROUP BY k;
    SELECT id FROM $R WHERE $X IN (SELECT $X FROM $R);
    SELECT id FROM $R WHERE $X NOT IN (SELECT $X FROM $R WHERE $b);
    SELECT id FROM t1 p WHERE NOT EXISTS (SELECT 1 FROM t2 q WHERE q.i = p.i2 AND $b);
    SELECT id, (SELECT count($X) FROM t2 q WHERE q.s = p.s2) FROM t1 p;
    SELECT id FROM $R WHERE $X < (SELECT max($X) FROM $R);
    SELECT id, explode(array($X, $X)) FROM $R"""
CHOICES = {
    "R": "t1; t1; t2; t2; (SELECT * FROM t1 WHERE $b); (SELECT DISTINCT * FROM t2)",
    "O": "UNION; INTERSECT; EXCEPT; INTERSECT ALL; EXCEPT ALL",
    "J": "INNER; LEFT; RIGHT; FULL; LEFT SEMI; LEFT ANTI",
    "C": "p.k = q.k; p.k <=> q.k; p.k = q.k AND p.n < q.n; p.k < q.k; p.k = q.k OR p.n = q.n",
    "A": AGGREGATES,
    "W": WINDOWS,
}


def random_rows(r, count):
    def value(name):
        choices = VALUES[TYPE_OF[name[0]]]
        # Most rows keep to mild values, or nearly every sum would overflow.
        return None if r.random() < 0.2 else r.choice(choices if r.random() < 0.15 else choices[:6])

    return [(number, *map(value, COLUMNS)) for number in range(count)]


def pick(r, forms):
    return " ".join(r.choice(forms.split(";")).split())


def fill(r, form, depth, own=None):
    kinds = {"X": r.choice([*TYPE_OF]), "Y": r.choice([*TYPE_OF]), "Z": r.choice([*TYPE_OF])}
    first, *parts = form.split("$")
    for part in parts:
        letter = r.choice("ildm") if part[0] == "N" else own if part[0] == "T" else part[0]
        letter = kinds.get(letter, letter)
        if letter in CHOICES:
            first += fill(r, pick(r, CHOICES[letter]), 1) + part[1:]
        elif letter in TYPE_OF:
            first += expression(r, letter, depth) + part[1:]
        else:
            first += "$" + part
    return first


def expression(r, kind, depth):
    if depth and r.random() < 0.7:
        forms = ANY_TYPE_FORMS if r.random() < 0.2 else FORMS[kind]
        return f"({fill(r, pick(r, forms), depth - 1, own=kind)})"
    if r.random() < 0.8:
        return r.choice([name for name in COLUMNS if name[0] == kind])
    # A bare number would be a position in GROUP BY or ORDER BY.
    return f"cast({r.choice([*LITERALS[kind], 'NULL'])} AS {TYPE_OF[kind]})"


def prepare(spark, seed):
    """Makes the seed's views and settings, and returns its generator of queries."""
    r = random.Random(seed)
    spark.conf.set("spark.sql.ansi.enabled", seed % 3 == 0)
    spark.conf.set("spark.sql.shuffle.partitions", 3)
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1 if seed % 2 else 10 << 20)
    for name, count in (("t1", 24), ("t2", r.choice([0, 9, 9, 16]))):
        table = spark.createDataFrame(random_rows(r, count), f"id int, {SCHEMA}")
        table.createOrReplaceTempView(name)
    return lambda: fill(r, pick(r, QUERIES), depth=2)


def answer(spark, query):
    """The query's types and rows as text, or its error's condition after "error" or "refused"."""
    try:
        frame = spark.sql(query)
        # Of 0.0 and -0.0, which are equal, either may stand for a group.
        rows = [tuple(v + 0 if isinstance(v, float) else v for v in row) for row in frame.collect()]
        return f"{[kind for _, kind in frame.dtypes]} {' '.join(sorted(map(repr, rows)))}"
    except Exception as error:
        condition = getattr(error, "getCondition", lambda: None)()
        return f"{'refused' if condition == 'LARDER_UNSUPPORTED' else 'error'} {condition}"
