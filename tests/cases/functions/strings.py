# String functions count characters, not bytes, and keep null and the empty string apart.
from pyspark.sql import SparkSession

spark = SparkSession.builder.appName("case").master("local[*]").getOrCreate()
rows = spark.sql(r"""SELECT * FROM VALUES ('Spark SQL', 'a', 3), ('  año ß 😀 ', 'ñ', -2), ('', '', 0), ('a,b,,c,', ',', 2), (NULL, NULL, NULL) AS t(s, p, n)""")
expressions = r"""
upper(s)
lcase(s)
lower('ΟΔΟΣ İ')
initcap(s)
length(s)
char_length(n)
octet_length(s)
bit_length(s)
reverse(s)
ascii(p)
chr(n + 200)
space(n)
repeat(p, n)
soundex(s)
quote('it\'s')
mask(s)
mask(s, NULL, '*')
substring(s, n)
substr(s, n, 2)
substring(s, -20, 13)
substring(s, 2, -1)
substring(binary(s), 4, 2)
left(s, n)
right(s, n)
overlay(s PLACING '_' FROM 2 FOR 3)
substring_index(s, p, n)
substring_index(s, ',', -2)
split_part(s, p, 2)
split_part(s, p, n)
trim(s)
ltrim(s)
rtrim(s)
trim(BOTH 'a,' FROM s)
trim(TRAILING '😀 ' FROM s)
ltrim('S', s)
btrim(s, ' a')
lpad(s, 12, p)
rpad(s, n)
rpad(n, 4, 'xyz')
concat(s, n)
s || p
concat()
concat_ws(p, s, n, array('x', NULL))
replace(s, p, '<>')
replace(s, 'a')
translate(s, 'añ,', '12')
elt(1, s, p)
elt(n, s, p)
instr(s, p)
locate(p, s, n)
position(p, s)
find_in_set('c', s)
contains(s, p)
startswith(s, p)
endswith(s, p)
levenshtein(s, 'Shark')
levenshtein(s, 'a', 2)
s LIKE '%a_k%'
s NOT LIKE '_%'
s LIKE '%😀_'
s LIKE 'a/,%' ESCAPE '/'
'5%' LIKE '5!%' ESCAPE '!'
s ILIKE 'spark%'
s LIKE '%,_%,'
s LIKE '%_%_'
s LIKE '%%a%%'
s LIKE 'a%,c_'
s LIKE '%__'
s LIKE '_%L'
s LIKE '%a%o_ß%'
s LIKE '%,_'
s LIKE p
upper(array(s))
upper(s, p)
md5(s)
sha1(s)
sha2(s, 224)
sha2(p, 256)
sha2(p, 384)
sha2(repeat(s, 13), 512)
sha2(s, 1)
crc32(s)
md5(n)
base64(s)
base64(repeat('x', 60))
string(unbase64(base64(s)))
hex(s)
unhex('F4D')
unhex(s)
encode(p, 'ISO-8859-1')
encode(s, 'US-ASCII')
decode(binary(s), 'UTF-8')
url_encode(s)
url_decode('a+%C3%B1')
url_decode('%')
"""
for text in expressions.strip().splitlines():
    try:
        frame = rows.selectExpr(text)
        print(text, "->", frame.columns, frame.dtypes[0][1], frame.schema[0].nullable, [row[0] for row in frame.collect()])
    except Exception as e:
        print(text, "->", type(e).__name__, e.getCondition() if hasattr(e, "getCondition") else "")
