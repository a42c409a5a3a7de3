"""Write one table as Excel and as pandas save it. It needs openpyxl and pyarrow."""

import datetime
import decimal

import openpyxl
import pandas as pd

rows = pd.DataFrame({
    "day": [datetime.date(2024, 2, 1), datetime.date(2024, 3, 2), None, datetime.date(2024, 1, 4)],
    "dose": [-0.5, 1.234, None, 2],
    "soil": ["clay", "wet, red sand", "clay", None],
    "mass": [1200.5, 980, 15000.25, 1100],
})  # fmt: skip

book = openpyxl.Workbook()
book.active.title = "About"
book.active["A1"] = "Made for a test"
sheet = book.create_sheet("Trial")
for row in [["Field trial"], [], list(rows), [None, "mg/kg", None, "g"], *rows.astype(object).where(rows.notna(), None).values.tolist()]:
    sheet.append([None, *row])
for line in range(5, 9):
    sheet[f"B{line}"].number_format, sheet[f"C{line}"].number_format, sheet[f"E{line}"].number_format = "dd/mm/yy", "0.0", '#,##0 "g"'
other = book.create_sheet("Other")
for row in [["x", "y"], [1, 2], [3, 5]]:
    other.append(row)
book.save("trial.xlsx")

rows.index = [7, 3, 9, 4]
rows.astype({"dose": "float32", "soil": "category"}).to_parquet("plain.parquet")
exact = rows.assign(day=pd.to_datetime(rows.day), mass=[decimal.Decimal(f"{m:.2f}") for m in rows.mass])
exact.to_parquet("decimal.parquet", compression="zstd")
exact.to_parquet("spark.parquet", use_deprecated_int96_timestamps=True)
pd.DataFrame({"x": [[1, 2], [3]]}).to_parquet("lists.parquet")
