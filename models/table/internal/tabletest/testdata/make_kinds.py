"""Write Parquet files of rarer types and encodings. It needs pandas and pyarrow."""

import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

kinds = pd.DataFrame({
    "grade": pd.Categorical([1, 2, 1, 2]),
    "lists": [[1, 2], [3], [], None],
    "records": [{"a": 1, "b": 2}] * 4,
    "flag": [True, False, None, True],
    "clock": [datetime.time(6), datetime.time(12), datetime.time(18), None],
    "code": ["1.1", "1.10", "1.1", "1.10"],
    "measured": ["1.5", "2.25", "3", "4.5"],
    "mass": [1.234, 2.5, 3.0, 4.0],
}, index=pd.Index([5, 5, 6, 7], name="batch"))  # fmt: skip
kinds.to_parquet("kinds.parquet")

rows = pa.table({
    "n": [None if i % 7 == 0 else i for i in range(300)],
    "word": [f"level {i % 3}" for i in range(300)],
    "tail": [f"t{i % 2}" for i in range(300)],
    "flag": [i % 3 == 0 for i in range(300)],
})  # fmt: skip
deltas = {"n": "DELTA_BINARY_PACKED", "word": "DELTA_BYTE_ARRAY", "tail": "DELTA_LENGTH_BYTE_ARRAY", "flag": "RLE"}
codecs = {"n": "gzip", "word": "brotli", "tail": "lz4", "flag": "none"}
small = {"row_group_size": 160, "store_schema": False, "write_statistics": False}
pq.write_table(rows, "pages_v1.parquet", compression=codecs, **small)
pq.write_table(rows, "pages_v2.parquet", compression=codecs, data_page_version="2.0", use_dictionary=False, column_encoding=deltas, **small)

repeated = pa.table({"text": pa.DictionaryArray.from_arrays([0] * 1100, ["x" * 2**20])})
pq.write_table(
    repeated.cast(pa.schema([("text", pa.large_string())])), "long_prefixes.parquet", compression="zstd",
    use_dictionary=False, column_encoding={"text": "DELTA_BYTE_ARRAY"}, store_schema=False, write_statistics=False,
)  # fmt: skip
