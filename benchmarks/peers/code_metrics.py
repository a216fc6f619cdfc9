"""Measure the listed files with dq or lizard. Prints each function's file, end and complexity."""

import json
import sys
from pathlib import Path

tool, listing, *jobs = sys.argv[1:]
files = Path(listing).read_text().splitlines()
if tool == "dq":
    from dq.code_metrics.batches import of_functions

    blobs = ((file, file, Path(file).read_bytes()) for file in files)
    functions = of_functions(blobs, int(jobs[0]))
    found = functions.select("blob", "last_line", "cyclomatic_complexity").rows()
else:
    import lizard

    found = [
        (file, function.end_line, function.cyclomatic_complexity)
        for file in files
        for function in lizard.analyze_file(file).function_list
    ]
print(json.dumps(found))
