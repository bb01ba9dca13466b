"""The functions of pyspark.sql.functions that are nothing but a call of a SQL function.

Each entry lists names, and the parameters that they share:

    x     a Column, or the name of one
    !x    a value
    'x    a value or a Column; a string is a value
    #x    a value or a Column; a string is a column's name
    *x    any number of Columns or names
    x=1   a default; x=None is left out of the call

`name>other` calls the SQL function `other`. Whether Larder has a function is for the engine to say.
"""

SIGNATURES = {
    "": """cume_dist curdate current_catalog current_database current_date current_schema
        current_timestamp current_timezone current_user dense_rank e input_file_block_length
        input_file_block_start input_file_name localtimestamp monotonically_increasing_id now
        percent_rank pi rank row_number session_user spark_partition_id user version""",
    "col": """abs acos acosh array_agg array_compact array_distinct array_max array_min array_size
        ascii asin asinh atan atanh avg base64 bin bit_and bit_count bit_length bit_or bit_xor
        bitwiseNOT>~ bitwise_not>~ bool_and bool_or cardinality cbrt char collect_list collect_set
        cos cosh cot count count_if crc32 csc day dayname dayofmonth dayofweek dayofyear degrees
        every exp explode explode_outer expm1 factorial flatten grouping hex hour initcap inline
        inline_outer isnan isnotnull isnull json_array_length json_object_keys kurtosis length ln
        log10 log1p log2 lower map_entries map_from_entries map_keys map_values max md5 mean>avg
        median min minute month monthname negate>negative negative nullifzero octet_length
        posexplode posexplode_outer positive product quarter quote radians reverse rint sec second
        sha sha1 sign signum sin sinh size skewness some soundex sqrt std stddev stddev_pop
        stddev_samp sum tan tanh timestamp_micros timestamp_millis timestamp_seconds
        toDegrees>degrees toRadians>radians try_avg try_sum typeof unbase64 unhex unix_date
        unix_micros unix_millis unix_seconds upper var_pop var_samp variance weekday weekofyear year
        zeroifnull""",
    "str": """char_length character_length is_valid_utf8 lcase make_valid_utf8 try_url_decode
        try_validate_utf8 ucase url_decode url_encode validate_utf8""",
    "*cols": """arrays_zip coalesce concat grouping_id hash named_struct stack xxhash64""",
    "*inputs": "elt",
    "col1 col2": """array_except array_intersect array_union corr covar_pop covar_samp equal_null
        ifnull map_from_arrays nanvl nullif nvl""",
    "#col1 #col2": "atan2 hypot pow>power power",
    "col1 col2 col3": "nvl2",
    "left right": "contains try_add try_divide try_mod try_multiply try_subtract",
    "y x": """regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy
        regr_syy""",
    # Aggregates and windows
    "col ord": "max_by min_by",
    "col !deterministic=False": "mode",
    "col !ignorenulls=False": "first last",
    "col #ignoreNulls=None": "any_value first_value last_value",
    "col !rsd=None": "approxCountDistinct>approx_count_distinct approx_count_distinct",
    "col 'delimiter=None": "listagg string_agg",
    "col 'percentage 'frequency=1": "percentile",
    "col 'percentage 'accuracy=10000": "approx_percentile percentile_approx",
    "col !offset=1 !default=None": "lag lead",
    "col !offset !ignoreNulls=False": "nth_value",
    "!n": "ntile",
    # Numbers
    "col #scale=None": "bround ceil ceiling floor round",
    "#dividend #divisor": "pmod",
    "col pos": "bit_get getbit",
    "col !numBits": """sha2 shiftLeft>shiftleft shiftRight>shiftright
        shiftRightUnsigned>shiftrightunsigned shiftleft shiftright shiftrightunsigned""",
    "col !fromBase !toBase": "conv",
    "v min max #numBucket": "width_bucket",
    # Text
    "n": "chr",
    "!sep *cols": "concat_ws",
    "!format *cols": "format_string",
    "format *cols": "printf",
    "col !d": "format_number",
    "col !charset": "decode encode",
    "col 'len 'pad": "lpad rpad",
    "col #n": "repeat",
    "col format": "to_char to_number to_varchar try_to_number",
    "col format=None": "to_binary try_to_binary try_to_timestamp",
    "str 'substr": "instr",
    "str #pos #len": "substring",
    "str pos len=None": "substr",
    "str len": "left right",
    "str !delim !count": "substring_index",
    "str 'pattern #limit=-1": "split",
    "str !pattern !idx": "regexp_extract",
    "str regexp": "regexp regexp_count regexp_like regexp_substr rlike",
    "str regexp 'idx=None": "regexp_extract_all regexp_instr",
    "str pattern escapeChar=None": "ilike like",
    "str prefix": "startswith",
    "str suffix": "endswith",
    "str trim=None": "btrim",
    "str str_array": "find_in_set",
    "string 'pattern 'replacement": "regexp_replace",
    "!substr str !pos=1": "locate",
    "substr str start=None": "position",
    "src replace #pos #len=-1": "overlay",
    "src search replace=None": "replace",
    "src delimiter partNum": "split_part",
    "srcCol !matching !replace": "translate",
    "left right !threshold=None": "levenshtein",
    "url partToExtract key=None": "parse_url try_parse_url",
    "col !path": "get_json_object",
    "col 'errMsg=None": "assert_true",
    "'errMsg": "raise_error",
    # Dates and times
    "date": "last_day",
    "days": "date_from_unix_date",
    "date !format": "date_format trunc",
    "date !dayOfWeek": "next_day",
    "!format timestamp": "date_trunc",
    "col !format=None": "to_date to_timestamp try_to_date",
    "start #days": "date_add date_sub dateadd",
    "start #months": "add_months",
    "end start": "date_diff datediff",
    "date1 date2 !roundOff=True": "months_between",
    "field source": "date_part datepart extract",
    "#years=0 #months=0": "make_ym_interval",
    "#days=0 #hours=0 #mins=0 #secs=0": "make_dt_interval",
    "year month day": "make_date",
    "years months days hours mins secs timezone=None": "make_timestamp_ltz try_make_timestamp_ltz",
    "years=None months=None days=None hours=None mins=None secs=None timezone=None": """
        make_timestamp make_timestamp_ntz try_make_timestamp try_make_timestamp_ntz""",
    "timestamp 'tz": "from_utc_timestamp to_utc_timestamp",
    "timestamp format=None": "to_timestamp_ltz to_timestamp_ntz to_unix_timestamp",
    "!unit start end": "timestamp_diff>timestampdiff",
    "!unit quantity ts": "timestamp_add>timestampadd",
    # Arrays and maps
    "a1 a2": "arrays_overlap",
    "col 'value": "array_append array_contains array_position array_prepend map_contains_key",
    "col 'seed=None": "shuffle",
    "col 'element": "array_remove",
    "col 'extraction": "element_at",
    "col extraction": "try_element_at",
    "col #index": "get",
    "col #count": "array_repeat",
    "col !asc=True": "sort_array",
    "col !delimiter !null_replacement=None": "array_join",
    "arr #pos 'value": "array_insert",
    "x #start #length": "slice",
    "start stop step=None": "sequence",
    "text pairDelim=None keyValueDelim=None": "str_to_map",
}

LACKING = """PandasUDFType AnalyzeArgument AnalyzeResult ArrowUDFType OrderingColumn
    PartitioningColumn SelectedColumn SkipRestOfInputTableException UserDefinedTableFunction
    aes_decrypt aes_encrypt arrow_udf arrow_udtf bitmap_and_agg bitmap_bit_position
    bitmap_bucket_number bitmap_construct_agg bitmap_count bitmap_or_agg bucket collate
    collation convert_timezone count_min_sketch current_time days from_csv from_xml
    histogram_numeric hll_sketch_agg hll_sketch_estimate hll_union hll_union_agg hours
    is_variant_null java_method kll_merge_agg_bigint kll_merge_agg_double kll_merge_agg_float
    kll_sketch_agg_bigint kll_sketch_agg_double kll_sketch_agg_float kll_sketch_get_n_bigint
    kll_sketch_get_n_double kll_sketch_get_n_float kll_sketch_get_quantile_bigint
    kll_sketch_get_quantile_double kll_sketch_get_quantile_float kll_sketch_get_rank_bigint
    kll_sketch_get_rank_double kll_sketch_get_rank_float kll_sketch_merge_bigint
    kll_sketch_merge_double kll_sketch_merge_float kll_sketch_to_string_bigint
    kll_sketch_to_string_double kll_sketch_to_string_float make_interval make_time months
    pandas_udf parse_json partitioning randstr reflect schema_of_csv schema_of_json
    schema_of_variant schema_of_variant_agg schema_of_xml sentences session_window st_asbinary
    st_geogfromwkb st_geomfromwkb st_setsrid st_srid theta_difference theta_intersection
    theta_intersection_agg theta_sketch_agg theta_sketch_estimate theta_union theta_union_agg
    time_diff time_trunc to_csv to_time to_variant_object to_xml try_aes_decrypt
    try_make_interval try_parse_json try_reflect try_to_time try_variant_get udtf uniform
    unwrap_udt variant_get window_time xpath xpath_boolean xpath_double xpath_float
    xpath_int xpath_long xpath_number xpath_short xpath_string years"""
